; A sitting at a machine: a round of 60 seconds, a charm, and another round.

PHASE_RACK      = 0
PHASE_ROUND     = 1
PHASE_CHARM     = 2

ROUND_TENTHS     = 600
FRAMES_PER_TENTH = 6

; Call once, at power-on.
InstallMachine:
        jsr InstallReelRoutines
        jsr FillReels
        lda #CENTRED
        sta SlotCounter
        sta SlotCounter+1
        sta SlotCounter+2
        lda #STANDARD_CAP
        sta WeightCap
        rts

StandUp:
        jsr NoteBest
        lda #0
        sta Phase
        sta SpinStage
        sta ResultTimer
        sta ReelState
        sta ReelState+1
        sta ReelState+2
        rts

; Starts at a machine. The player keeps the charms, but not the last machine's luck.
SitDown:
        lda #0
        sta Round
        sta Luck
        sta LuckHundredths
        ; falls through

StartRound:
        inc Round
        lda #PHASE_ROUND
        sta Phase
        lda #<ROUND_TENTHS
        sta RoundTimer
        lda #>ROUND_TENTHS
        sta RoundTimer+1
        lda #FRAMES_PER_TENTH
        sta TenthTimer
        lda #0                  ; a spin is due at once
        sta SpinTimer
        sta Score
        sta Score+1
        sta Result
        rts

RunRound:
        jsr RunSpin
        lda SpinTimer
        bne @waiting
        jsr FinishSpin
@waiting:
        lda RoundTimer
        ora RoundTimer+1
        bne @in_time
        lda SpinStage           ; a spin that began in time is played out
        ora ResultTimer
        beq OfferCharms
        bne RunClock            ; always taken
@in_time:
        lda SpinTimer
        bne RunClock
        jsr StartSpin
        ; falls through

; Ten times a second, the two timers count down and the gauge leaks.
RunClock:
        dec TenthTimer
        bne @done
        lda #FRAMES_PER_TENTH
        sta TenthTimer
        dec SpinTimer
        lda RoundTimer          ; a 16-bit count down: borrow if the low byte is 0
        bne @low
        lda RoundTimer+1
        beq @done
        dec RoundTimer+1
@low:   dec RoundTimer
        jmp LeakLuck
@done:  rts

; The reels spin once more, to land on one charm each.
OfferCharms:
        jsr NoteBest
        lda #PHASE_CHARM
        sta Phase
        ldx #SKULL
@offer: txa
        sta Drawn,x
        dex
        bpl @offer
        sta Choice
        lda #RESULT_FRAMES
        sta LandTimer
        lda #SOUND_TIME_UP
        sta SoundEffect
        lda #STAGE_STILL        ; this spin scores nothing
        jmp StartReels

RunCharm:
        jsr LandReels
        lda Choice
        ldy #3
        jsr MoveCursor
        sta Choice
        tax
        lda Buttons
        and #BUTTON_A | BUTTON_START
        beq @done
        inc Charms,x
        bne @taken
        dec Charms,x            ; a byte holds no more than 255
@taken: jmp StartRound
@done:  rts

; Moves a cursor with Left and Right, and round from one end to the other.
; In: A = where it is, Y = the number of places. Out: A = where it is now.
MoveCursor:
        sty Scratch
        tax
        lda Buttons
        and #BUTTON_LEFT | BUTTON_RIGHT
        beq @check
        ldy #SOUND_MOVE
        sty SoundEffect
        inx
        lsr a                   ; Right is bit 0
        bcs @check
        dex
        dex
        bpl @check
        ldx Scratch
        dex
@check: txa
        cmp Scratch
        bcc @done
        lda #0
@done:  rts

NoteBest:
        ldx Machine
        lda Score
        cmp BestLow,x
        lda Score+1
        sbc BestHigh,x
        bcc @done
        lda Score
        sta BestLow,x
        lda Score+1
        sta BestHigh,x
@done:  rts
