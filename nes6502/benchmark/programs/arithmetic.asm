; Multiplies and divides pseudo-random bytes, so that half of the branches are a coin toss.

Seed    = $00
Left    = $02
Right   = $03
Sum     = $04

        inc Seed
Turn:   lda Seed                ; a 16-bit shift register
        asl a
        rol Seed+1
        bcc +
        eor #$39
+       sta Seed
        sta Left
        lda Seed+1
        ora #1
        sta Right

        lda #0                  ; A:Left = Left * Right
        ldx #8
        lsr Left
-       bcc +
        clc
        adc Right
+       ror a
        ror Left
        dex
        bne -

        ldx #8                  ; and back: Left = A:Left / Right
-       asl Left
        rol a
        bcs @subtract
        cmp Right
        bcc +
@subtract:
        sbc Right
        inc Left
+       dex
        bne -

        lda Left
        adc Sum
        sta Sum
        jmp Turn
