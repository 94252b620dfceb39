        enum $10
first:  dsb 2
second: db 0
        ende
        org $8000
        db first, second        ;= 10 12
        org $8004               ;= 00 00
        fillvalue $FF
        pad $8005               ;= FF
        align 4, $EA            ;= EA EA EA
        align 4
saved = $
        base $6000
moved:  dw moved                ;= 00 60
$ = saved + $ - moved
        dw $                    ;= 0A 80
