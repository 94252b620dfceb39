; The sprites: the launcher, the balls, what a pocket has paid, and the House's spill.

SILVER          = 0             ; the sprites' palettes
RUBY            = 1
GOLD            = 2
SPILL_SPRITES   = 6

ListSprites:
        ldy #0
        lda LauncherX
        sta SPRITE_LEFT+4,y
        sec
        sbc #8
        sta SPRITE_LEFT,y
        lda #LAUNCH_Y - 11
        sta SPRITE_TOP,y
        sta SPRITE_TOP+4,y
        put_sprite #LauncherTile, #RUBY
        put_sprite #LauncherTile, #RUBY | SPRITE_MIRRORED
        lda Reload
        bne @balls
        lda Tray
        ora Tray+1
        ora FeverSeconds
        beq @balls
        lda LauncherX           ; the next ball waits in its jaws
        sbc #4                  ; carry is still set
        sta SPRITE_LEFT,y
        lda #LAUNCH_Y - 5
        sta SPRITE_TOP,y
        put_sprite #BallTile, #SILVER

        ; Balls go behind the background, so that they sink into the pockets.
@balls: ldx BallCount
        beq @extras
@ball:  lda BallX-1,x
        sec
        sbc #4                  ; from its centre to its tile's corner
        sta SPRITE_LEFT,y
        lda BallY-1,x
        sbc #5
        sta SPRITE_TOP,y
        put_sprite #BallTile, #SILVER | SPRITE_BEHIND
        dex
        bne @ball
@extras:
        jsr ListPayments
        jsr ListSpill
        jmp EndSprites

; What a pocket has just paid floats up from it, in the font's own tiles.
ListPayments:
        ldx #POCKET_COUNT - 1
@pocket:
        lda PocketGlow,x
        bne @show
@next:  dex
        bpl @pocket
        rts
@show:  dec PocketGlow,x
        lsr a
        lsr a
        clc
        adc PocketY,x
        sec
        sbc #21
        sta SPRITE_TOP,y
        sta SPRITE_TOP+4,y
        lda PocketX,x
        sta SPRITE_LEFT+4,y
        sbc #8
        sta SPRITE_LEFT,y
        lda #'+'
        sta Scratch
        lda PocketPays,x
        cmp #10
        bcc @ones
        sbc #10
        pha
        lda #'1'
        sta Scratch
        pla
@ones:  ora #'0'
        sta Scratch+1
        put_sprite Scratch, #GOLD
        put_sprite Scratch+1, #GOLD
        jmp @next

; Balls tumble out of the tray. They are only for show, so a table stands in for gravity.
ListSpill:
        lda Spill
        beq @done
        dec Spill
        lsr a
        lsr a
        tax
        lda Spill               ; between two entries, a pixel a frame
        and #%00000011
        eor #$FF
        sec
        adc SpillHeights,x
        sta Scratch
        ldx #SPILL_SPRITES - 1
@ball:  lda SpillLefts,x
        sta SPRITE_LEFT,y
        lda SpillLags,x
        clc
        adc Scratch
        sta SPRITE_TOP,y
        put_sprite #BallTile, #SILVER
        dex
        bpl @ball
@done:  rts

SpillHeights:                   ; last to first, as Spill counts down
        db 180, 158, 138, 122, 108, 98, 90, 86, 82
SpillLefts:
        db 7, 13, 18, 23, 28, 33
SpillLags:
        db 4, 15, 0, 21, 9, 2
