; 16-bit numbers in decimal, by counting how often each power of ten can be taken away.

; Spells a number into Digits: five tiles, with spaces in place of leading zeros. It can
; take 1,200 cycles, so call it outside vertical blank and draw Digits later.
; In: A = the low byte, X = the high byte. Changes X, Y and Scratch to Scratch+2.
SpellWord:
        sta Scratch
        stx Scratch+1
        lda #SPACE
        sta Scratch+2           ; what a 0 looks like: a space until a digit has come
        ldx #0
@place: ldy #'0'
@take:  lda Scratch
        cmp PowersLow,x
        lda Scratch+1
        sbc PowersHigh,x
        bcc @counted            ; too little is left
        sta Scratch+1
        lda Scratch
        sbc PowersLow,x
        sta Scratch
        lda #'0'
        sta Scratch+2
        iny
        bne @take               ; always taken
@counted:
        cpy #'0'
        bne @store
        ldy Scratch+2
@store: sty Digits,x
        inx
        cpx #4
        bne @place
        lda Scratch             ; the ones are what is left
        ora #'0'
        sta Digits+4
        rts

PowersLow:
        dl 10000, 1000, 100, 10
PowersHigh:
        dh 10000, 1000, 100, 10
