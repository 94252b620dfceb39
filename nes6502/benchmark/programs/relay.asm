; Hands a byte on from one variable to the next every twelve seconds, and is busy in between.

HANDOVERS = 50
ROUNDS    = 220                 ; of the work between two of them
Baton     = $0300
Scratch   = $0400
RoundsLeft = $10

        db "NES", $1A, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
        org $8000
Reset:
runner = 0
        rept HANDOVERS
        jsr Work
        lda Baton + runner
        sta Baton + runner + 1
runner = runner + 1
        endr
@rest:  jsr Work
        jmp @rest

Work:   lda #ROUNDS
        sta RoundsLeft
@round: ldy #27
@page:  ldx #0
@byte:  adc Scratch,x
        sta Scratch,x
        inx
        bne @byte
        dey
        bne @page
        dec RoundsLeft
        bne @round
        rts

        org $FFFA
        dw Reset, Reset, Reset
        dsb $2000
