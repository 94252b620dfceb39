; Three reel windows, side by side, each showing one icon.
;
; Icons are numbered $00, $08, $10 and so on. The game provides:
;   ICON_SIZE           an icon's width and height in tiles, 2 or 4
;   REEL_ROW            the windows' top row, a multiple of ICON_SIZE
;   REEL_COLUMN         the first window's left column, an even number
;   REEL_SPACING        columns from one window to the next, a multiple of 4
;   REEL_FRAME_PALETTE  the palette of the squares that share an icon's attribute bytes
;   ICON_COUNT
;   IconTiles           each icon's first tile, then one for a byte that is no icon
;   IconPalettes        their palettes, in the same order

REEL_TILES      = TILE_MAP + 32 * REEL_ROW + REEL_COLUMN
REEL_ATTRIBUTES = ATTRIBUTES + REEL_ROW / 4 * 8 + REEL_COLUMN / 4

; An attribute byte colours four squares. Multiplying a palette by ICON_SQUARES puts it
; in those that the icon covers. A big icon may lie across two bytes, with half of each.
ICON_STRADDLES  = ICON_SIZE == 4 && REEL_COLUMN % 4 == 2
ALL_SQUARES     = %01010101
        if ICON_STRADDLES
ICON_SQUARES    = %01000100
        elseif ICON_SIZE == 4
ICON_SQUARES    = ALL_SQUARES
        else
ICON_SQUARES    = 1 << (REEL_COLUMN % 4 + REEL_ROW % 4 * 2)
        endif
OTHER_SQUARES   = ALL_SQUARES - ICON_SQUARES

; Looks up what a reel shows.
; In: X = the reel, 0-2. Out: A = its icon. Changes Y.
        macro load_icon
        lda SlotIcon,x
        clc
        adc StripStarts,x
        tay
        lda ReelOrder,y
        endm

StripStarts:
        db 0, 8, 16

; Redraws the windows whose icon has changed, whether by spinning or by a poke.
UpdateReels:
        ldx #2
@reel:  load_icon
        cmp ReelDrawn,x
        beq @next
        jsr DrawIcon
@next:  dex
        bpl @reel
        rts

; Draws all three windows, whatever they held.
DrawReels:
        ldx #2
@reel:  load_icon
        jsr DrawIcon
        dex
        bpl @reel
        rts

; In: X = the reel, A = the icon. Keeps X.
DrawIcon:
        sta ReelDrawn,x
        stx Scratch
        ldy #ICON_COUNT         ; the entry for a byte that is no icon
        cmp #ICON_COUNT * 8
        bcs @chosen
        and #%00000111
        bne @chosen
        lda ReelDrawn,x
        lsr a                   ; three shifts divide by 8
        lsr a
        lsr a
        tay
@chosen:
        lda IconTiles,y
        sta Scratch+1

        ; Colour first.
        lda #>REEL_ATTRIBUTES
        sta PPUADDR
        sta ScrollLost
        lda WindowAttributes,x
        sta PPUADDR
        lda IconPalettes,y
        tay
        lda LeftAttributes,y
        sta PPUDATA
        if ICON_STRADDLES
        lda RightAttributes,y
        sta PPUDATA
        endif

        ; Then the tiles, row by row. All three reels can change in one vertical
        ; blank, so the assembler writes the loops out in full.
        lda WindowCorners,x
        ldx Scratch+1
        ldy #>REEL_TILES
        clc
        rept ICON_SIZE
        sty PPUADDR
        sta PPUADDR
        rept ICON_SIZE
        stx PPUDATA
        inx
        endr
        adc #32                 ; down a row
        endr
        ldx Scratch
        rts

WindowCorners:
        dl REEL_TILES, REEL_TILES + REEL_SPACING, REEL_TILES + 2 * REEL_SPACING
WindowAttributes:
        dl REEL_ATTRIBUTES, REEL_ATTRIBUTES + REEL_SPACING / 4
        dl REEL_ATTRIBUTES + REEL_SPACING / 2

; An attribute byte for each palette that an icon may have.
        macro attribute_bytes icon, frame
        db REEL_FRAME_PALETTE * frame, REEL_FRAME_PALETTE * frame + icon
        db REEL_FRAME_PALETTE * frame + 2 * icon, REEL_FRAME_PALETTE * frame + 3 * icon
        endm
LeftAttributes:
        attribute_bytes ICON_SQUARES, OTHER_SQUARES
RightAttributes:
        attribute_bytes OTHER_SQUARES, ICON_SQUARES

; Copies the game's Strips, three reels of eight icons, to RAM, where they can be poked.
FillReels:
        ldx #24 - 1
@copy:  lda Strips,x
        sta ReelOrder,x
        dex
        bpl @copy
        rts
