; The lines that tell how the game is going.

GAUGE_COLUMN    = 8             ; in a line
GAUGE_CELLS     = 10
GAUGE_LEVELS    = 6             ; tiles for a cell, from empty to full

; The messages: one for each RESULT_ value, and then these.
MESSAGE_NOTCHED = 6 - RESULT_PAIR       ; add the result
MESSAGE_LUCKY   = 8
MESSAGE_CHARM   = 9
Messages:
        db "                          "
        db "         JAMMED!          "
        db "        SINGLE  +#        "
        db "         PAIR  +#         "
        db "       TRIPLE!  +##       "
        db "   uuu JACKPOT! +## uuu   "
        db "  NOTCHED TO A PAIR  +#   "
        db " NOTCHED TO A TRIPLE! +## "
        db "   THE GAUGE IS FULL...   "
        db "  TIME UP! TAKE A CHARM   "

MessageLine:
        ldx #MESSAGE_CHARM
        lda Phase
        cmp #PHASE_CHARM
        beq @write
        ldx Result
        bne @result
        lda Luck
        cmp #FULL_LUCK
        bcc @write
        ldx #MESSAGE_LUCKY
        bne @write              ; always taken
@result:
        cpx #RESULT_PAIR
        bcc @write
        cpx #RESULT_JACKPOT
        bcs @write
        lda Notched
        beq @write
        txa
        adc #MESSAGE_NOTCHED
        tax
@write: point_at Messages
        jsr CopyFormNumber
        fill_byte Prize
        rts

RoundLine:
        form @text
        fill_byte Round
        jmp FillBest
@text:  db "  ROUND###     BEST#####  "

BestLine:
        form @text
        jsr FillCharms
        jmp FillBest
@text:  db "u###  v###  w###  BEST####"

FillBest:
        ldy Machine
        lda BestLow,y
        ldx BestHigh,y
        jmp FillWord

HeldLine:
        form @text
        jmp FillCharms
@text:  db "CHARMS    u###  v###  w###"

FillCharms:
        fill_byte Charms
        fill_byte Charms+1
        fill_byte Charms+2
        rts

LabelsLine:
        form @text
        fill_byte Luck
        rts
@text:  db "TIME    LUCK   ###   SCORE"

; The timer, the gauge and the score are two tiles tall, so they take two lines.
MetersTopLine:
        ldx #0
        beq WriteMeters         ; always taken
MetersBottomLine:
        ldx #1
WriteMeters:
        txa
        pha
        form @text
        lda RoundTimer          ; whole seconds, rounded up: add 9 tenths...
        clc
        adc #9
        pha
        lda RoundTimer+1
        adc #0
        tax
        pla
        jsr FillWord
        lda #SPACE              ; ...and rub out the last digit
        sta Line+3
        lda Line+2              ; time up shows as 0, not as nothing
        ora #'0'
        sta Line+2
        fill_word Score
        pla
        tay

        ldx #LINE_WIDTH - 1
@tall:  lda Line,x
        cmp #SPACE
        beq @next
        and #%00001111          ; "7" is $37
        clc
        adc @digit_tiles,y
        sta Line,x
@next:  dex
        bpl @tall

        lda Luck                ; a cell holds 10 points, in steps of 2
        lsr a
        sta Scratch
        ldx #0
@cell:  lda Scratch
        cmp #GAUGE_LEVELS
        bcc @level
        lda #GAUGE_LEVELS - 1
@level: sta Scratch+1
        clc
        adc @gauge_tiles,y
        sta Line + GAUGE_COLUMN,x
        lda Scratch
        sec
        sbc Scratch+1
        sta Scratch
        inx
        cpx #GAUGE_CELLS
        bne @cell
        rts
@text:  db " ###                 #####"
@digit_tiles:
        db TallDigitTile, TallDigitTile + 10
@gauge_tiles:
        db GaugeTile, GaugeTile + GAUGE_LEVELS
