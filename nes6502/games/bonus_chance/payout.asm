; What a spin pays, in lives.

PAY_ONE_CHERRY     = 1          ; on reel 1
PAY_TWO_CHERRIES   = 2          ; on reels 1 and 2
PAY_THREE_CHERRIES = 5
PAY_THREE_ALIKE    = 1          ; of any other icon

; Adds the prize for the icons that show to Lives. It reads only SlotIcon and ReelOrder,
; and neither draws nor waits, so it can be called alone to try out any stop.
; Out: A = Prize = the lives paid.
PayOut:
        ldx #2
@reel:  load_icon
        sta Payline,x
        dex
        bpl @reel

        cmp #CHERRY             ; the loop ended on reel 1, so A holds its icon
        beq @cherries
        ldy #0
        cmp Payline+1
        bne @pay
        cmp Payline+2
        bne @pay
        ldy #PAY_THREE_ALIKE
        jmp @pay

@cherries:                      ; they count from the left, up to the first other icon
        ldy #PAY_ONE_CHERRY
        cmp Payline+1
        bne @pay
        ldy #PAY_TWO_CHERRIES
        cmp Payline+2
        bne @pay
        ldy #PAY_THREE_CHERRIES

@pay:   sty Prize
        lda Lives
        jsr AddPrize
        sta Lives
        lda LivesWon
        jsr AddPrize
        sta LivesWon
        tya
        rts

; Adds Prize to A, stopping at 255. Left alone, 255 + 1 would wrap round to no lives.
AddPrize:
        clc
        adc Prize
        bcc @fits               ; carry is the ninth bit of the sum
        lda #255
@fits:  rts
