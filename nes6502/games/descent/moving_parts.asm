; The sprites: the launcher, what flies, the House and the balls.

BLUE            = 3             ; the palette after SILVER, RUBY and GOLD
LAUNCHER_TOP    = 173

PaymentTiles:
DIGIT = '0'
        rept 10
        db PlusTile + 2 * (DIGIT - '+')
DIGIT = DIGIT + 1
        endr
        db PlusTile

; By the INVADER_ values, from 1. Each has two tall tiles: one for each step of its legs.
InvaderTiles:
        db InvaderTile, InvaderTile + 4, InvaderTile + 8, InvaderTile + 12
InvaderStyles:
        db BLUE, SILVER, RUBY, GOLD

; Sets the next sprite's place from its centre. In: A = its x.
        macro centre_on down
        sec
        sbc #4
        sta SPRITE_LEFT,y
        lda down
        sec
        sbc #5
        sta SPRITE_TOP,y
        endm

; A line shows only its first eight sprites. What can be dodged comes first, and the House and
; the balls take turns to be last, so that a crowd flickers and nothing stays hidden.
ListSprites:
        ldy #0
        jsr ListLauncher
        lda Phase
        cmp #PHASE_WAVE
        bne @extras
        jsr ListMissiles
        lda Clock
        lsr a
        bcs @odd
        jsr ListInvaders
        jsr ListBalls
        jmp @extras
@odd:   jsr ListBalls
        jsr ListInvaders
@extras:
        jsr ListPayments
        jsr ListSpill
        jmp EndSprites

; It is gold while it has a shield, and blinks after a hit.
ListLauncher:
        lda Spill
        and #%00000100
        bne @done
        lda #BLUE
        ldx Shield
        beq @style
        lda #GOLD
@style: sta Scratch
        ora #SPRITE_MIRRORED
        sta Scratch+1
        lda #LauncherTile
        ldx #0
        jsr @pair
        lda StarSeconds
        beq @done
        lda #WingTile
        ldx #8

        ; In: A = the left one's tile, X = how far each is from the middle.
@pair:  sta Scratch+2
        stx Scratch+3
        lda LauncherX
        clc
        adc Scratch+3
        sta SPRITE_LEFT+4,y
        lda LauncherX
        sbc #8 - 1              ; carry is clear, which takes one more
        sbc Scratch+3
        sta SPRITE_LEFT,y
        lda #LAUNCHER_TOP
        sta SPRITE_TOP,y
        sta SPRITE_TOP+4,y
        put_sprite Scratch+2, Scratch
        put_sprite Scratch+2, Scratch+1
@done:  rts

ListMissiles:
        ldx #MOST_BOLTS - 1
@bolt:  lda BoltY,x
        beq @next_bolt
        sta Scratch
        lda BoltX,x
        centre_on Scratch
        lda BoltAge,x           ; it wriggles: bit 2 becomes SPRITE_MIRRORED
        asl a
        asl a
        asl a
        asl a
        and #SPRITE_MIRRORED
        ora #RUBY
        sta Scratch
        put_sprite #BoltTile, Scratch
@next_bolt:
        dex
        bpl @bolt

        lda #BLUE
        ldx BarSeconds
        beq @style
        lda #GOLD
@style: sta Scratch+1
        ldx #MOST_SHOTS - 1
@shot:  lda ShotY,x
        beq @next_shot
        sta Scratch
        lda ShotX,x
        centre_on Scratch
        put_sprite #ShotTile, Scratch+1
@next_shot:
        dex
        bpl @shot

        lda BurstTimer
        beq @done
        dec BurstTimer
        ldx #BurstTile
        cmp #BURST_FRAMES / 2
        bcs @burst
        ldx #BurstTile + 2
@burst: stx Scratch
        lda BurstX
        centre_on BurstY
        put_sprite Scratch, #GOLD
@done:  rts

ListInvaders:
        lda Step
        and #1
        asl a
        sta Scratch
        lda #ROWS * COLUMNS - 1
        sta ThisInvader
@one:   ldx ThisInvader
        lda Invaders,x
        beq @next
        lda FormationX
        clc
        adc InvaderLefts,x
        sec
        sbc #4
        sta SPRITE_LEFT,y
        lda FormationY
        clc
        adc InvaderTops,x
        sta SPRITE_TOP,y
        lda Invaders,x
        tax
        lda InvaderTiles-1,x
        adc Scratch
        sta Scratch+1
        lda InvaderStyles-1,x
        sta Scratch+2
        put_sprite Scratch+1, Scratch+2
@next:  dec ThisInvader
        bpl @one
        rts

; Balls go behind the background, so that they sink into the pockets.
ListBalls:
        ldx BallCount
        beq @done
@ball:  lda BallY-1,x
        sta Scratch
        lda BallX-1,x
        centre_on Scratch
        lda BallGold-1,x
        asl a                   ; SILVER is 0 and GOLD is 2
        ora #SPRITE_BEHIND
        sta Scratch
        put_sprite #BallTile, Scratch
        dex
        bne @ball
@done:  rts
