; The rules. Change a strip or a prize, then see: nes6502 odds game.toml

SEVEN   = 0
BAR     = 1
BELL    = 2
CHERRY  = 3

STARTING_COINS  = 20
FRAMES_AN_ICON  = 5
TWO_CHERRIES    = 2             ; the prize for those, on the left

Strips:
        db SEVEN, CHERRY, BELL, BAR, CHERRY, BELL, CHERRY, BAR
        db SEVEN, BELL, CHERRY, BAR, BELL, CHERRY, BAR, CHERRY
        db SEVEN, BAR, BELL, CHERRY, BELL, BAR, BELL, CHERRY

; For three alike: sevens, bars, bells, cherries.
Prizes:
        db 77, 12, 8, 5

; One frame of the game.
Update:
        lda Playing
        beq WaitForSpin
        jsr StopReel
        jsr TurnReels
        lda Spinning
        ora Spinning+1
        ora Spinning+2
        beq PayOut              ; all three stand
        rts

WaitForSpin:
        lda Pressed
        bmi Spin                ; A is bit 7
        rts

; Takes a coin and starts the reels.
Spin:
        lda Coins
        bne @coin
        lda #STARTING_COINS     ; the house is kind
        sta Coins
@coin:  dec Coins
        inc Playing
        lda #SayStop - Messages
        sta Message
        ldx #2
@reel:  lda #1
        sta Spinning,x
        txa
        ora #4
        sta Timer,x             ; each a frame behind the last
        dex
        bpl @reel
        rts

; Adds the prize to the coins, and says so.
PayOut:
        dec Playing
        jsr FindPrize
        ldy #SayLost - Messages
        tax
        beq @say
        clc
        adc Coins
        bcc @keep
        lda #255                ; the purse is full
@keep:  sta Coins
        lda #NOTE_WON
        jsr Beep
        ldy #SayWon - Messages
@say:   sty Message
        rts

; A press stops the leftmost reel that spins.
StopReel:
        lda Pressed
        bpl @done
        ldx #0
@look:  lda Spinning,x
        bne @stop
        inx
        cpx #3
        bne @look
@done:  rts
@stop:  lda #0
        sta Spinning,x
        lda #NOTE_STOP
        jmp Beep

; Moves each spinning reel on by a frame.
TurnReels:
        ldx #2
@reel:  lda Spinning,x
        beq @next
        dec Timer,x
        bne @next
        lda #FRAMES_AN_ICON
        sta Timer,x
        inc Position,x
        lda Position,x
        and #7                  ; round again after the last
        sta Position,x
@next:  dex
        bpl @reel
        rts

; Out: A = the prize for the icons that show.
FindPrize:
        ldx Position
        lda Strips,x
        ldx Position+1
        cmp Strips+8,x
        bne @none
        ldx Position+2
        cmp Strips+16,x
        beq @three
        cmp #CHERRY
        bne @none
        lda #TWO_CHERRIES
        rts
@three: tax
        lda Prizes,x
        rts
@none:  lda #0
        rts
