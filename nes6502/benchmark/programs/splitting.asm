; Mapper 4's IRQ gives each band of eight lines a scroll of its own.

        include "scene.asm"
Main:   lda #$88
        sta $2000
        lda #7
        sta $C000
        sta $E001
        cli
-       jmp -

Nmi:    jsr Refresh
        sta $C001
        inc $00
        ldx $00
        rti

Irq:    sta $E000
        sta $E001
        inx
        stx $2005
        stx $2005
        rti

        org $FFFA
        dw Nmi, Reset, Irq
