; Starts an 8 KiB bank with a full screen of tiles, 64 sprites and three notes, and runs on.

        org $E000
Number: db 0
Reset:  sei
        ldx #$FF
        txs
        lda #$40
        sta $4017
        ldx #3
-       bit $2002
        bpl -
        dex
        bne -

        stx $2006               ; patterns, nametables and the palette all get a count
        stx $2006
        ldy #$40
-       stx $2007
        txa
        sta $0200,x
        inx
        bne -
        dey
        bne -
        lda #30                 ; sprite 0 is on line 31
        sta $0200

        lda #$0F
        sta $4015
        ldx #11
-       lda Notes,x
        sta $4000,x
        dex
        bpl -
        jsr Refresh
        lda #$1E
        sta $2001
        jmp Main

Notes:  db $BF, 0, $FD, 0, $7F, 0, $A9, 0, $FF, 0, $FD, 0

Refresh:
        lda #$02
        sta $4014
        lda #0
        sta $2005
        sta $2005
        rts
