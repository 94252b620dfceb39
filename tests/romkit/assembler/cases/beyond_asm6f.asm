; What asm6f refuses or gets wrong.
        org $8000
First:
.loop:  bne .loop       ;= D0 FE
        .byte 1         ;= 01
Second:
.loop:  bne .loop       ;= D0 FE
.byte:  jmp .byte       ;= 4C 05 80
        nop $10         ;= 04 10
        lda#0x10        ;= A9 10
        stx $0010,y     ;= 96 10
        stx LATER,y     ;= 96 09
        db "ab"&$1F     ;= 01 02

        ifndef GUARD
GUARD = 1
          db LATER      ;= 09
        endif

macro skip_to target
        bcc target
endm
macro count_down from
        db from
        if from
          count_down from-1
        endif
endm
macro ramp
step = 0
        rept 2
          db step
step = step + 1
        endr
endm
Third:  skip_to @end    ;= 90 00
@end:   count_down 2    ;= 02 01 00
        ramp            ;= 00 01
LATER = 9
