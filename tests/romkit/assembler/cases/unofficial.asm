        org $8000
        slo ($10),y     ;= 13 10
        lax $10,y       ;= B7 10
        anc #1          ;= 0B 01
        sbc #1          ;= E9 01
        nop             ;= EA
        unstable
        shy $1234,x     ;= 9C 34 12
        hunstable
        xaa #7          ;= 8B 07
jam:    jmp jam         ;= 4C 0E 80
