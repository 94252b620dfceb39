; The cheat of band.asm: the reels run fast for a player who is doing well.

DOING_WELL      = 5             ; lives
FAST            = 3             ; frames an icon
SLOW            = 5

; Sets the speed for the spin that is starting. Call it before the coin is taken.
ChooseSpeed:
        ldx #FAST
        lda Coins
        cmp #STARTING_COINS
        beq @set                ; the first spin is fast for everybody
        lda Lives
        cmp #DOING_WELL
        bcs @set
        ldx #SLOW
@set:   stx FramesPerIcon       ; rewrites the 4 in ProcessSlots, which runs from RAM
        rts
