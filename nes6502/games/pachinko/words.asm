; What the screen says, and when.

MESSAGE_ROW     = 22
MESSAGE_WIDTH   = 20
MESSAGE_HEIGHT  = 1

MESSAGE_NONE    = 0
MESSAGE_DEMO    = 1
MESSAGE_WARNING = 2
MESSAGE_SPILT   = 3
MESSAGE_SAVED   = 4
MESSAGE_TIME_UP = 5
MESSAGE_CLEARED = 6
MESSAGE_REACH   = 7
MESSAGE_PRIZES  = 8             ; one for each symbol
MESSAGE_FEVER   = MESSAGE_PRIZES
MESSAGE_OFFER   = 14            ; two, in turn
MESSAGE_DRY     = 16
MESSAGE_TIPS    = 17

SPILT_TENS      = '0' + SPILT_BALLS / 10
SPILT_ONES      = '0' + SPILT_BALLS % 10

Messages:
        db "nnnnnnnnnnnnnnnnnnnn"
        db "DEMO: PRESS A BUTTON"
        db "  A HIT IS COMING!  "
        db " THE HIT SPILLS ", SPILT_TENS, SPILT_ONES, "  "
        db " SAVED BY THE BELL! "
        db "     TIME IS UP     "
        db "  THE BONUS IS PAID "
        db "   ONE MORE . . .   "
        db " FEVER! FREE BALLS! "
        db " CHIPS PAY ", '0' + CHIPS_PAY / 10, '0' + CHIPS_PAY % 10, " BALLS "
        db "TRIO: 3 BALLS FOR 1!"
        db " DROP: NO BOUNCING! "
        db "SAFE FROM NEXT HIT! "
        db "WIDE: WIDER POCKETS!"
        db "RIDE: PLAY ONE MORE "
        db "CASH: SCORE THE TRAY"
        db "  THE TRAY RAN DRY  "

        db "HITS: ATTACKS TO GO "
        db "A HIT COSTS ", SPILT_TENS, SPILT_ONES, " BALLS"
        db "A DRY TRAY SCORES 0 "
        db " POCKETS PAY BALLS  "
        db "THE 3 POCKET: A SPIN"
        db "3 SEVENS: FREE BALLS"
        db " 3 CHIPS: ", '0' + CHIPS_PAY / 10, '0' + CHIPS_PAY % 10, " BALLS  "
        db "3 CHERRIES: 3 FOR 1 "
        db "3 BARS: NO BOUNCING "
        db "3 BELLS: STOP A HIT "
        db "3 STARS: BIG POCKETS"
TIP_COUNT       = ($ - Messages) / MESSAGE_WIDTH - MESSAGE_TIPS

; Out: A = the message that matters most.
ChooseMessage:
        lda News
        ldx NewsTimer
        bne @done
        ldx Phase
        beq @tip
        cpx #PHASE_CHOICE
        bcs @after
        lda #MESSAGE_FEVER
        ldx FeverSeconds
        bne @done
        lda #MESSAGE_WARNING
        ldx Warning
        bne @done
        lda #MESSAGE_SPILT
        ldx Spill
        bne @done
        lda #MESSAGE_TIME_UP
        ldx WaveSeconds
        beq @done
@tip:   jmp ChooseTip
@after: beq @offer
        lda #MESSAGE_DRY
        cpx #PHASE_BUST
        beq @done
        lda #MESSAGE_NONE
@done:  rts
@offer: lda Tip
        and #1
        ora #MESSAGE_OFFER
        rts

CherryLights:
        db "nnnn", "TRIO"
BarLights:
        db "nnnn", "DROP"
StarLights:
        db "nnnn", "WIDE"
BellLights:
        db "nnnn", "SAFE"

Signs:  db "abbbbbbbbbbbbbbc"
        db "d              e"
        db "d A: DROP BALL e"
        db "d              e"
        db "d TIME IT WELL e"
        db "d              e"
        db "fggggggggggggggh"
        include "signs.asm"
