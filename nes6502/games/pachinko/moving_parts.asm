; The sprites: the launcher and the balls.

PaymentTiles:
        db "0123456789+"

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
