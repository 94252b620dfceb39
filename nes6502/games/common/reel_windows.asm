; Three reel windows, each showing an icon of 4 x 4 tiles at column 6, 14 or 22.
;
; Icons are numbered $00, $08, $10 and so on. The game provides:
;   REEL_ROW            the windows' top row, a multiple of 4
;   REEL_FRAME_PALETTE  the palette of the two columns on each side of an icon
;   ICON_COUNT
;   IconTiles           each icon's first tile, then one for a byte that is no icon
;   IconPalettes        their palettes, in the same order

REEL_TILES      = TILE_MAP + 32 * REEL_ROW
REEL_ATTRIBUTES = ATTRIBUTES + 2 * REEL_ROW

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

        ; Colour first. The icon lies across two attribute bytes, and has half of each.
        lda #>REEL_ATTRIBUTES
        sta PPUADDR
        sta ScrollLost
        lda WindowAttributes,x
        sta PPUADDR
        lda IconPalettes,y
        tay
        lda LeftAttributes,y
        sta PPUDATA
        lda RightAttributes,y
        sta PPUDATA

        ; Then four rows of four tiles. All three reels can change in one vertical
        ; blank, so the assembler writes the loops out in full.
        lda WindowCorners,x
        ldx Scratch+1
        ldy #>REEL_TILES
        clc
        rept 4
        sty PPUADDR
        sta PPUADDR
        rept 4
        stx PPUDATA
        inx
        endr
        adc #32                 ; down a row
        endr
        ldx Scratch
        rts

WindowCorners:
        dl REEL_TILES + 6, REEL_TILES + 14, REEL_TILES + 22
WindowAttributes:
        dl REEL_ATTRIBUTES + 1, REEL_ATTRIBUTES + 3, REEL_ATTRIBUTES + 5

; Times $11 puts a palette in a byte's two left squares, and times $44 in its right ones.
FRAME_ON_LEFT   = REEL_FRAME_PALETTE * $11
FRAME_ON_RIGHT  = REEL_FRAME_PALETTE * $44
LeftAttributes:
        db FRAME_ON_LEFT, FRAME_ON_LEFT + $44, FRAME_ON_LEFT + $88, FRAME_ON_LEFT + $CC
RightAttributes:
        db FRAME_ON_RIGHT, FRAME_ON_RIGHT + $11, FRAME_ON_RIGHT + $22
        db FRAME_ON_RIGHT + $33
