; Numbers in decimal. The NES's 6502 has no decimal mode and no 6502 can divide, so we
; count how many hundreds and tens can be taken away.

; In: A = a number. Out: Y = its hundreds, X = its tens and A = its ones, each as the
; tile of that digit.
SplitDigits:
        ldy #'0'
        ldx #'0'
@hundreds:
        cmp #100
        bcc @fifty
        sbc #100                ; CMP left carry set, as SBC needs
        iny
        bcs @hundreds           ; always taken
@fifty: cmp #50                 ; a short cut, because vertical blank is short
        bcc @tens
        sbc #50
        ldx #'5'
@tens:  cmp #10
        bcc @ones
        sbc #10
        inx
        bcs @tens               ; always taken
@ones:  ora #'0'
        rts

; Writes a number where PPUDATA is aimed, with no leading zeros. Spaces follow to make
; three tiles, which rubs out a longer number that was there before.
; In: A = the number. Changes X and Y.
DrawNumber:
        jsr SplitDigits
        cpy #'0'
        beq @under_100
        sty PPUDATA
        stx PPUDATA
        sta PPUDATA
        rts
@under_100:
        ldy #SPACE
        cpx #'0'
        beq @under_10
        stx PPUDATA
        sta PPUDATA
        sty PPUDATA
        rts
@under_10:
        sta PPUDATA
        sty PPUDATA
        sty PPUDATA
        rts
