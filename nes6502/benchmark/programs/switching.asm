; Switches a bank in at $8000, reads from it and calls into it, for ever.

IN_BANK = $8000 - $E000

        include "scene.asm"
Main:   lda #6                  ; mapper 4's register for $8000
        if MAPPER = 4
        sta $8000
        endif
Turn:   inx
        txa
        and #3
        if MAPPER = 66
        asl
        asl
        asl
        asl
        endif
        if MAPPER = 1
        rept 5
        sta $E000
        lsr
        endr
        elseif MAPPER = 4
        sta $8001
        else
        tay
        sta Counts,y            ; which holds the same value, for boards with bus conflicts
        endif
        lda Number + IN_BANK
        jsr Add + IN_BANK
        jmp Turn

Add:    adc $00
        sta $00
        rts

Counts:
count = 0
        rept $40
        db count
count = count + 1
        endr

        org $FFFA
        dw Reset, Reset, Reset
