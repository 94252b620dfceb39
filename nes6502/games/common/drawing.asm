; Drawing on the background.
;
; While the PPU paints the picture, its memory is its own. We may write there only with
; the picture off, or in vertical blank: about 2,270 cycles after WaitFrame returns. So
; a game keeps a note of what is on the screen, and redraws only what has changed.
;
; The font's tiles are numbered as in ASCII, so text is written as it is typed.

SPACE           = $20

; Points Pointer at an address. Changes A.
        macro point_at target
        lda #<(target)
        sta Pointer
        lda #>(target)
        sta Pointer+1
        endm

; Aims PPUDATA at an address in the PPU's memory. Changes A.
        macro seek target
        lda #>(target)
        sta PPUADDR
        sta ScrollLost
        lda #<(target)
        sta PPUADDR
        endm

; Aims PPUDATA at a place on the screen, counted in tiles. Changes A.
        macro seek_tile across, down
        seek TILE_MAP + 32 * (down) + (across)
        endm

; Writes tiles from a table, starting X bytes into it. With no loop to pay for, a tile
; takes 8 cycles and not 15. Changes A.
PUT_OFFSET = 0                  ; made out here, or it would be local to the macro
        macro put_tiles source, amount
PUT_OFFSET = 0
        rept amount
        lda source + PUT_OFFSET,x
        sta PPUDATA
PUT_OFFSET = PUT_OFFSET + 1
        endr
        endm

; Data: tiles that are numbered one after another, such as a row of a picture.
        macro tile_run first, amount
PUT_OFFSET = 0
        rept amount
        db first + PUT_OFFSET
PUT_OFFSET = PUT_OFFSET + 1
        endr
        endm

; Ends a frame's drawing. The PPU keeps the address for PPUDATA and the scroll position
; in the same register, so after any drawing the scroll has to be set again.
FinishDrawing:
        lda ScrollLost
        beq @done
        lda #NMI_ON | SPRITE_MODE
        sta PPUCTRL
        lda PictureMask
        sta PPUMASK
        lda #0
        sta PPUSCROLL
        sta PPUSCROLL
        sta ScrollLost
@done:  rts

; Loads the background's four palettes.
; In: Pointer = 16 colours.
DrawPalettes:
        seek PALETTES
        ldy #0
@next:  lda (Pointer),y
        sta PPUDATA
        iny
        cpy #16
        bne @next
        rts

; Fills the whole screen. It takes half a frame, so the picture must be off.
; In: Pointer = 30 rows of 32 tiles, then a colour map: 15 rows of 16 digits, each the
;     palette, "0" to "3", of a square of 2 x 2 tiles.
DrawScreen:
        seek TILE_MAP
        ldx #30
@row:   ldy #0
@tile:  lda (Pointer),y
        sta PPUDATA
        iny
        cpy #32
        bne @tile
        jsr SkipThirtyTwo
        dex
        bne @row

        ; The attributes come next in the PPU's memory. One byte covers four squares,
        ; two bits each: from bit 0 up, top left, top right, bottom left, bottom right.
        ; The last row's bottom half is off the screen, so what it reads does not matter.
        ldx #8
@two_rows:
        ldy #0
@byte:  jsr ShiftInTwoSquares
        tya
        eor #16                 ; down a row of the map
        tay
        jsr ShiftInTwoSquares
        lda Scratch
        sta PPUDATA
        tya
        sec
        sbc #16 - 2             ; up again, and two squares to the right
        tay
        cpy #16
        bne @byte
        jsr SkipThirtyTwo
        dex
        bne @two_rows
        rts

; Shifts the low two bits of the digits at Y and Y + 1 into the top of Scratch.
ShiftInTwoSquares:
        jsr @one
        iny
        jsr @one
        dey
        rts
@one:   lda (Pointer),y
        lsr a
        ror Scratch
        lsr a
        ror Scratch
        rts

; Adds 32 to Pointer: a 16-bit sum, done a byte at a time.
SkipThirtyTwo:
        lda Pointer
        clc
        adc #32
        sta Pointer
        bcc @done
        inc Pointer+1
@done:  rts

; Draws a picture whose tiles are numbered left to right, then top to bottom.
; In: Pointer = its top left corner in the tile map, A = its first tile,
;     X = its width and Y = its height in tiles.
DrawPicture:
        stx Scratch
        sty Scratch+1
        tax
@row:   lda Pointer+1
        sta PPUADDR
        sta ScrollLost
        lda Pointer
        sta PPUADDR
        ldy Scratch
@tile:  stx PPUDATA
        inx
        dey
        bne @tile
        jsr SkipThirtyTwo
        dec Scratch+1
        bne @row
        rts
