; Sprites: up to 64 tiles that can stand anywhere, in front of the background or behind.
;
; A game lists its sprites afresh in every frame, with put_sprite for each one and
; then EndSprites. SendSprites hands the list to the PPU in the next vertical blank.
; The game provides Sprites, a whole page of RAM, and the byte SpritesEnd.

SHOW_SPRITES    = %00010100     ; for PPUMASK, the leftmost 8 pixels included
SPRITE_BEHIND   = %00100000     ; a sprite's style is these, plus its palette, 0-3
SPRITE_MIRRORED = %01000000
MOST_SPRITES    = 63
OFF_SCREEN      = $FF           ; a sprite cannot be turned off, only put out of sight

; A sprite is four bytes.
SPRITE_TOP      = Sprites       ; it appears one line lower than this says
SPRITE_TILE     = Sprites + 1
SPRITE_STYLE    = Sprites + 2
SPRITE_LEFT     = Sprites + 3

; Adds a sprite whose SPRITE_TOP,y and SPRITE_LEFT,y are already stored. Y is the place
; in the list: 0 for a frame's first sprite. Changes A.
        macro put_sprite tile, style
        lda tile
        sta SPRITE_TILE,y
        lda style
        sta SPRITE_STYLE,y
        iny
        iny
        iny
        iny
        endm

; Includes a row of tall sprites, which the PPU wants with each lower tile after its upper
; one. They go in the tiles' second half, which an odd number chooses: the first is $ / 16 - 255.
TALL_TILE = 0
        macro tall_tiles file, amount
TALL_TILE = 0
        rept amount
        incbin file, TALL_TILE * 16, 16
        incbin file, (amount + TALL_TILE) * 16, 16
TALL_TILE = TALL_TILE + 1
        endr
        endm

; DrawPalettes for all eight: the sprites' four come next, in both memories.
DrawAllPalettes:
        jsr DrawPalettes
@next:  lda (Pointer),y
        sta PPUDATA
        iny
        cpy #32
        bne @next
        rts

; Call once: cleared RAM would show 64 sprites in the top left corner.
HideAllSprites:
        ldy #0
        lda #OFF_SCREEN
@next:  sta Sprites,y
        iny
        bne @next
        rts

; Hides what is left of the last frame's list, if that was longer.
; In: Y = the end of this frame's list, which has MOST_SPRITES at most.
EndSprites:
        ldx SpritesEnd
        sty SpritesEnd
        lda #OFF_SCREEN
@next:  cpx SpritesEnd
        beq @done
        bcc @done
        sta SPRITE_TOP-4,x
        dex
        dex
        dex
        dex
        bne @next
@done:  rts

; One write copies the whole page, while the 6502 stands still for 513 cycles or 514.
SendSprites:
        lda #0
        sta OAMADDR
        lda #>Sprites
        sta OAMDMA
        rts
