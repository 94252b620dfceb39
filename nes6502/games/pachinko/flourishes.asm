; The sprites that are only for show: what a pocket has paid, and the House's spill. They are
; listed last, and left out of a list that is full.
;
; The game provides PocketPaid, a table, and PaymentTiles: the ten digits, then a plus.

SILVER          = 0             ; the sprites' palettes
RUBY            = 1
GOLD            = 2
SPILL_SPRITES   = 6

; What a pocket has just paid floats up from it.
ListPayments:
        ldx #POCKET_COUNT - 1
@pocket:
        lda PocketGlow,x
        bne @show
@next:  dex
        bpl @pocket
        rts
@show:  dec PocketGlow,x
        cpy #4 * (MOST_SPRITES - 1)
        bcs @next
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
        stx ThisPart
        lda PocketPaid,x
        ldx #0
@tens:  cmp #10
        bcc @ones
        sbc #10
        inx
        bne @tens               ; always taken
@ones:  pha
        txa
        bne @first
        ldx #10                 ; a plus goes before a single digit
@first: lda PaymentTiles,x
        sta Scratch
        put_sprite Scratch, #GOLD
        pla
        tax
        lda PaymentTiles,x
        sta Scratch
        put_sprite Scratch, #GOLD
        ldx ThisPart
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
@ball:  cpy #4 * MOST_SPRITES
        bcs @done
        lda SpillLefts,x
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
