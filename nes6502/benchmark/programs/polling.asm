; Uses no interrupt. It polls for vertical blank, and for sprite 0 to scroll below a status bar.

        include "scene.asm"
Main:   bit $2002
        bpl Main
        jsr Refresh
-       bit $2002
        bvs -
-       bit $2002
        bvc -
        inc $00
        lda $00
        sta $2005
        sta $2005
        jmp Main

        org $FFFA
        dw Reset, Reset, Reset
