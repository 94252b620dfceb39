; The screen, typed as it appears: a character is a tile. Capitals are the font, and the
; small letters are in trim.tiles:
;
;   a-h  a neon frame    k-l  lamps    o-p  balls in the tray
;   i-j  a pin           m-n  bulbs    q    trellis
;
; The pins here are only a picture: balls.asm finds them by arithmetic. Under the screen
; is its colour map, a palette number for each 2 x 2 tiles.

Palettes:
        db $0F, $16, $2A, $30   ; red and green: tulips, sevens, cherries
        db $0F, $17, $27, $30   ; bronze and gold: pins, bells
        db $0F, $12, $21, $30   ; blues: pockets, chips, bars
        db $0F, $04, $24, $30   ; purple and pink: the cabinet, the House, stars
        db $0F, $00, $10, $30   ; sprites: silver
        db $0F, $06, $16, $36   ; ruby
        db $0F, $17, $28, $38   ; gold
        db $0F, $0F, $0F, $0F

Screen:
        db "qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq"
        db "qqqqqmnmnmn          nmnmnmqqqqq"
        db "qqqqqnmnmnm          mnmnmnqqqqq"
        db "     abbbbbbbbbbbbbbbbbbbbc     "
        db " TRAYd                    e     "
        db "     d                    e     "
        db "     dijijijijijijijijijije     "
        db "     d                    e     "
        db "     djijijijijijijijijijie     "
        db "     d                    eHITS "
        db "     dijijijijijijijijijije     "
        db "     d                    e     "
        db " ggggdjijijijijijijijijijiegggg "
        db "     d                    e     "
        db " WAVEdijijijijijijijijijije     "
        db "     d                    e     "
        db "     d                    e     "
        db "     d                    e     "
        db " TIMEdijijijijijijijijijije     "
        db "     d                    e     "
        db "     d                    e     "
        db "     d                    e     "
        db "     f                    h     "
        db "     abbbbc  abbbbc  abbbbc     "
        db " BESTd    enmd    enmd    eSPIN "
        db "     d    emnd    emnd    e     "
        db "     d    enmd    enmd    e     "
        db "     d    emnd    emnd    e     "
        db "     fggggh  fggggh  fggggh     "
        db "qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq"

        db "3333333333333333"
        db "3333333333333333"
        db "3331111111111333"
        db "3331111111111333"
        db "3331111111111333"
        db "3331111111111333"
        db "3331111111111333"
        db "3331111111111333"
        db "3331001221001333"
        db "3331111111111333"
        db "3332211111122333"
        db "3333333333333333"
        db "3333333333333333"
        db "3333333333333333"
        db "3333333333333333"
