; What is seen. The PPU's memory may be written only while the picture is
; off, or in vertical blank: about 2,270 cycles after each NMI.
; "nes6502 check game.toml" says how many of those are left.

TILE_MAP        = $2000         ; 30 rows of 32 tile numbers
ATTRIBUTES      = $23C0         ; a byte of palettes for each 4 x 4 tiles
PALETTES        = $3F00

; Aims PPUDATA at an address in the PPU's memory. Changes A.
        macro seek target
        lda #>(target)
        sta PPUADDR
        lda #<(target)
        sta PPUADDR
        endm

        macro seek_tile across, down
        seek TILE_MAP + 32 * (down) + (across)
        endm

        macro put_number across, down, number
        seek_tile across, down
        lda number
        jsr DrawNumber
        endm

; Once, with the picture off.
DrawScreen:
        seek PALETTES
        ldx #0
@colour:
        lda Colours,x
        sta PPUDATA
        inx
        cpx #16
        bne @colour

        seek TILE_MAP
        lda #<Screen
        sta Scratch
        lda #>Screen
        sta Scratch+1
        ldx #4                  ; pages of 256 bytes
        ldy #0
@tile:  lda (Scratch),y
        sta PPUDATA
        iny
        bne @tile
        inc Scratch+1
        dex
        bne @tile

        put_number 11, 21, Prizes+SEVEN
        put_number 11, 23, Prizes+BAR
        put_number 27, 21, Prizes+BELL
        put_number 27, 23, Prizes+CHERRY
        put_number 20, 25, #TWO_CHERRIES
        rts

; In each vertical blank: all that can change.
Draw:
        ldx #2
@reel:  jsr DrawReel
        dex
        bpl @reel
        put_number 18, 9, Coins

        seek_tile 8, 18
        ldx Message
        ldy #16
@letter:
        lda Messages,x
        sta PPUDATA
        inx
        dey
        bne @letter

        ; The lamps chase by swapping two colours.
        seek PALETTES + 13
        lda Frame
        and #16
        beq @lamps
        lda #$27 ^ $16
@lamps: eor #$27
        sta PPUDATA
        eor #$27 ^ $16
        sta PPUDATA

        lda #NMI_ON             ; drawing has moved the scroll
        sta PPUCTRL
        lda #0
        sta PPUSCROLL
        sta PPUSCROLL
        lda #SHOW_BACKGROUND
        sta PPUMASK
        rts

; In: X = the reel.
DrawReel:
        lda Position,x
        ora StripStarts,x
        tay
        lda Strips,y
        tay                     ; the icon

        ; A window lies across two bytes of attributes.
        lda #>ATTRIBUTES
        sta PPUADDR
        lda WindowAttributes,x
        sta PPUADDR
        lda IconPalettes,y
        and #%11001100
        sta PPUDATA
        lda IconPalettes,y
        and #%00110011
        sta PPUDATA

        lda IconTiles,y
        tay
        lda Windows,x
@row:   sta Scratch
        lda #>(TILE_MAP + 32 * 12)
        sta PPUADDR
        lda Scratch
        sta PPUADDR
        rept 4
        sty PPUDATA
        iny
        endr
        clc
        adc #32                 ; down a row; the fifth would carry
        bcc @row
        rts

; Writes three tiles. In: A = a number. Changes X and Y.
DrawNumber:
        ldy #' '
        ldx #'0'
        cmp #100
        bcc @tens
        ldy #'0'
@hundreds:
        iny
        sbc #100
        cmp #100
        bcs @hundreds
@tens:  cmp #10
        bcc @write
        sbc #10
        inx
        bne @tens
@write: sty PPUDATA
        cpy #' '
        bne @keep
        cpx #'0'
        bne @keep
        ldx #' '                ; no leading zero
@keep:  stx PPUDATA
        ora #'0'
        sta PPUDATA
        rts

StripStarts:
        db 0, 8, 16
Windows:                        ; the low byte of each one's corner
        dl 32 * 12 + 6, 32 * 12 + 14, 32 * 12 + 22
WindowAttributes:
        dl ATTRIBUTES + 25, ATTRIBUTES + 27, ATTRIBUTES + 29
IconTiles:
        db SevenTile, BarTile, BellTile, CherryTile
IconPalettes:                   ; the palette's number, four times over
        db %01010101, %10101010, %00000000, %01010101

Colours:
        db $0F, $17, $27, $30   ; gold
        db $0F, $16, $2A, $30   ; red and green
        db $0F, $12, $21, $30   ; blue
        db $0F, $27, $16, $30   ; the lamps

Messages:
SayStop:        db " A STOPS A REEL "
SayWon:         db "YOU WIN! PRESS A"
SayLost:        db "NO LUCK. PRESS A"

; Capitals are the font. Small letters are the tiles of trim.tiles.
Screen:
        db "                                "
        db "fgfgfgfgfgfgfgfgfgfgfgfgfgfgfgfg"
        db "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
        db "                                "
        db "                                "
        db "    i L U C K Y  T H R E E i    "
        db "                                "
        db "  `aaaaaaaaaaaaaaaaaaaaaaaaaab  "
        db "  c                          c  "
        db "  c       h COINS            c  "
        db "  c                          c  "
        db "  c  `aaaab  `aaaab  `aaaab  c  "
        db "  c  c    c  c    c  c    c  c  "
        db "  c  c    c  c    c  c    c  c  "
        db "  c  c    c  c    c  c    c  c  "
        db "  c  c    c  c    c  c    c  c  "
        db "  c  daaaae  daaaae  daaaae  c  "
        db "  c                          c  "
        db "  c                          c  "
        db "  daaaaaaaaaaaaaaaaaaaaaaaaaae  "
        db "                                "
        db "  3 SEVENS      3 BELLS         "
        db "                                "
        db "  3 BARS        3 CHERRIES      "
        db "                                "
        db "        2 CHERRIES              "
        db "                                "
        db "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
        db "fgfgfgfgfgfgfgfgfgfgfgfgfgfgfgfg"
        db "                                "
        dsb 8, %00001111        ; attributes: the lamps at the top,
        dsb 48, 0
        dsb 8, %00001111        ; and at the bottom
