; The lines of a machine's card. The forms hold no figures: each comes from the row that
; the engine reads, by way of WorkOutOdds.

PLAIN_LUCK      = 10            ; a factor of 1, in tenths

NameLine:
        point_at Names
        ldx Machine
        jmp CopyFormNumber

MottoLine:
        point_at Mottoes
        ldx Machine
        jmp CopyFormNumber

PaceLine:
        form @text
        fill_byte CardTenths
        fill_word CardJam
        rts
@text:  db "SPIN##.# SEC    JAMS ##.#%"

WeightsLine:
        form @text
        fill_word CardWeights
        fill_word CardWeights+2
        fill_word CardWeights+4
        rts
@text:  db "u ##.#%   v ##.#%  w ##.#%"

TrickLine:
        lda Notch
        bne @notch
        lda LuckGain
        eor #PLAIN_LUCK         ; 0 if they are equal
        ora Leak
        bne @luck
        form @plain_text
        rts
@notch: form @notch_text
        rts
@luck:  form @luck_text
        fill_byte LuckGain
        fill_byte Leak
        rts
@plain_text:
        db "NO TRICKS                 "
@notch_text:
        db "PAYS ONE NOTCH HIGHER     "
@luck_text:
        db "LUCK ~#.#    LEAKS #.#/SEC"

CharmsLine:
        form @text
        fill_byte #CHARM_POINTS
        fill_byte #STANDARD_CAP
        rts
@text:  db "EACH CHARM +#%, UP TO ##% "

; An arrow under the charm that A would take.
CharmCursorLine:
        form BlankForm
        lda Phase
        cmp #PHASE_CHARM
        bne @done
        lda Choice
        asl a
        asl a
        asl a
        adc #REEL_COLUMN + 1 - LINE_COLUMN
        bne PutCursor           ; always taken
@done:  rts

RackCursorLine:
        form BlankForm
        lda Machine
        asl a
        asl a
        ; falls through

; In: A = how far along Line.
PutCursor:
        tax
        lda #'`'
        sta Line,x
        lda #'}'
        sta Line+1,x
        rts

BlankForm:
        dsb LINE_WIDTH, SPACE
