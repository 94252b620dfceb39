; Lines of text whose figures are read from where the engine keeps them, so that they cannot lie.
;
; A phrase is a form of lines.asm, centred, and then the places of up to two figures:
;
;       phrase "TWO ALIKE SCORE #"
;       figure Prizes + RESULT_PAIR

PHRASE_SIZE     = 32

FIGURE_NONE     = 0
FIGURE_BYTE     = 1
FIGURE_WORD     = 2
FIGURE_PADDED   = 3             ; a byte, with a 0 before a single digit

        macro phrase text
        align PHRASE_SIZE, FIGURE_NONE
        dsb (LINE_WIDTH - (last - first)) / 2, SPACE
first:  db text
last:   dsb (LINE_WIDTH + 1 - (last - first)) / 2, SPACE
        endm

        macro figure source
        db FIGURE_BYTE
        dw source
        endm
        macro long_figure source
        db FIGURE_WORD
        dw source
        endm
        macro padded_figure source
        db FIGURE_PADDED
        dw source
        endm

; This goes before a list's label, and after its last phrase.
        macro phrase_boundary
        align PHRASE_SIZE, FIGURE_NONE
        endm

; Writes Line from one of a list of phrases. In: A = which.
        macro say list
        ldx #<(list)
        ldy #>(list)
        jsr SayPhrase
        endm

; In: A = which, X and Y = the list's low and high bytes.
SayPhrase:
        stx Pointer
        ldx #0
        stx Pointer+1
        rept 5                  ; times PHRASE_SIZE
        asl a
        rol Pointer+1
        endr
        adc Pointer
        sta Pointer
        tya
        adc Pointer+1
        sta Pointer+1
        jsr CopyForm
        ldy #LINE_WIDTH
        jsr @figure
        ldy #LINE_WIDTH + 3
@figure:
        lda (Pointer),y
        beq @done
        sta Scratch+3
        iny
        lda (Pointer),y
        sta Scratch
        iny
        lda (Pointer),y
        sta Scratch+1
        ldx #0
        ldy Scratch+3
        cpy #FIGURE_WORD
        bne @low
        ldy #1
        lda (Scratch),y
        tax
@low:   ldy #0
        lda (Scratch),y
        jsr FillWord
        lda Scratch+3
        cmp #FIGURE_PADDED
        bne @done
        ldy Blank
        lda Line-1,y
        ora #'0'                ; a digit stays as it is, and a space becomes 0
        sta Line-1,y
@done:  rts
