; Copies ROM to RAM through pointers, then RAM to RAM by index.

From    = $00
To      = $02

Turn:   lda #$80
        sta From+1
        lda #$02
        sta To+1
        ldx #4
        ldy #0
        sty From
        sty To
-       lda (From),y
        sta (To),y
        iny
        bne -
        inc From+1
        inc To+1
        dex
        bne -

-       lda $0200,x
        sta $0600,x
        lda $0380,x
        sta $0700,x
        inx
        bne -
        jmp Turn
