; Lines of text that change. Each has a routine that writes it afresh from RAM, and the
; routines take turns, two a frame. So nothing has to say what changed, and a poke shows
; within a tenth of a second.
;
; A routine starts from a form such as "JAMS ##.#%" and fills its blanks in order.

LINE_COLUMN     = 3

; An entry in a screen's table of lines.
        macro line row, routine
        dw TILE_MAP + 32 * row + LINE_COLUMN, routine
        endm

; Starts Line from a form.
        macro form text
        point_at text
        jsr CopyForm
        endm

; These fill the next blank from a byte, or from two.
        macro fill_byte source
        lda source
        jsr FillByte
        endm
        macro fill_word source
        lda source
        ldx source + 1
        jsr FillWord
        endm

; Starts Line from one of a list of forms. In: Pointer = the list, X = which, from 0.
CopyFormNumber:
        dex
        bmi CopyForm
        lda Pointer
        clc
        adc #LINE_WIDTH
        sta Pointer
        bcc CopyFormNumber
        inc Pointer+1
        bcs CopyFormNumber      ; always taken

CopyForm:
        ldy #LINE_WIDTH - 1
@tile:  lda (Pointer),y
        sta Line,y
        dey
        bpl @tile
        sty Blank               ; $FF: just before the start
        rts

; In: A = the number, and for FillWord X = its high byte. A point in the blank stays
; where it is, so 144 in "##.#" reads 14.4. With no blank left, nothing happens.
FillByte:
        ldx #0
FillWord:
        jsr SpellWord
        ldy Blank
@find:  iny
        cpy #LINE_WIDTH
        bcs @done
        lda Line,y
        cmp #'#'
        bne @find
@end:   iny                     ; go on to the blank's far end
        cpy #LINE_WIDTH
        bcs @fill
        lda Line,y
        cmp #'#'
        beq @end
        cmp #'.'
        beq @end

@fill:  dey                     ; then fill it backwards, from the ones
        sty Blank
        ldx #4
@digit: lda Digits,x
        sta Line,y
        dex
@back:  dey
        bmi @done
        lda Line,y
        cmp #'#'
        beq @digit
        cmp #'.'
        bne @done
        lda Digits,x            ; a space before the point becomes the 0 of "0.5"
        ora #'0'
        sta Digits,x
        bne @back               ; always taken
@done:  rts

; Writes the next two lines, into OtherLine and Line.
; Out: carry is set if they were the screen's last.
PrepareLines:
        jsr WriteLine
        ldx #LINE_WIDTH - 1
@keep:  lda Line,x
        sta OtherLine,x
        dex
        bpl @keep
        lda LinePlaces
        sta LinePlaces+2
        lda LinePlaces+1
        sta LinePlaces+3
        jsr WriteLine
        ldy ScreenShown
        lda NextLine
        cmp LinesEnds-1,y
        bcc @done
        lda LinesStarts-1,y
        sta NextLine
@done:  rts

WriteLine:
        lda NextLine
        tax
        clc
        adc #4
        sta NextLine
        lda Lines,x
        sta LinePlaces
        lda Lines+1,x
        sta LinePlaces+1
        lda Lines+2,x
        sta Pointer
        lda Lines+3,x
        sta Pointer+1
        jmp (Pointer)

; Draws the two lines. Call it in vertical blank.
DrawLines:
        ldx #0
        ldy #0
        jsr @one
        ldx #LINE_WIDTH
        ldy #2
@one:   lda LinePlaces+1,y
        sta PPUADDR
        sta ScrollLost
        lda LinePlaces,y
        sta PPUADDR
        put_tiles Line, LINE_WIDTH
        rts
