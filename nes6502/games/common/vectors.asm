; The end of the program and the start of the tiles. A game includes this file after its
; last code and data, and follows it with its art.

; The 6502 looks in the last six bytes of memory to learn where to go.
        pad $FFFA, $FF
        dw Nmi, Reset, Irq

; Tiles are on a chip of their own, which only the PPU sees. A tile takes 16 bytes, so
; from here on "$ / 16" is the number of the next tile.
        base $0000
