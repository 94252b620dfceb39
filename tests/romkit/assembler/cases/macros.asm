one equ 1
plus equ +
sum equ 1+1
count = 0
macro wait times
        ldx #times
loop:   dex
        bne loop
count = count + 1
endm
macro text string, last
        db string
        ifdef last
          db last
        endif
endm
macro copies many, value
        rept many
          db value
        endr
done:   endm

        org $8000
        db one plus one, sum*2  ;= 02 03
        wait 3                  ;= A2 03 CA D0 FD
Again   .wait one               ;= A2 01 CA D0 FD
        db count                ;= 02
        text "a,b"              ;= 61 2C 62
        text "c", 0             ;= 63 00
        copies 2, 9             ;= 09 09
i = 0
        rept 2
          rept 2
            db i
i = i + 1
          endr
        endr                    ;= 00 01 02 03
