; Multiplies A by Factor, in about 150 cycles.

Factor  = $00
Low     = $01

        db "NES", $1A, 1, 0
        dsb 10
        org $C000
Reset:  jmp Reset

Multiply:
        lsr
        sta Low
        lda #0
        ldx #8
-       bcc +
        clc
        adc Factor
+       ror
        ror Low
        dex
        bne -
        rts

        org $FFFA
        dw Reset, Reset, Reset
