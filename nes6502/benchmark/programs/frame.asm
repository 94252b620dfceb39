; Wraps a workload in a cartridge. Each loops for ever from $8000 and never idles.

        ifndef WORKLOAD
WORKLOAD = 2
        endif
        db "NES", $1A, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
        org $8000
        if WORKLOAD = 0
        include "arithmetic.asm"
        elseif WORKLOAD = 1
        include "copying.asm"
        else
        include "slots.asm"
        endif
        org $FFFA
        dw $8000, $8000, $8000
        dsb $2000
