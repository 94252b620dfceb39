        org $C000
First:
--      ldx #0          ;= A2 00
-       dex             ;= CA
        bne -           ;= D0 FD
-       bne -           ;= D0 FE
        beq +           ;= F0 04
        beq +out        ;= F0 04
        bne --          ;= D0 F3
+       bcc +           ;= 90 00
+
+out:
@here   jmp @here       ;= 4C 0F C0
Second  jmp @here       ;= 4C 15 C0
@here:  dw $, $         ;= 15 C0 17 C0
        dw -First       ;= 00 40
