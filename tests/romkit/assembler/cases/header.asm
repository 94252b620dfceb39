        inesprg 2       ;= 4E 45 53 1A 02
        ineschr 1       ;= 01
        inesmap $124
        inesmir 1       ;= 41 28
        nes2sub 3       ;= 31 00
        nes2prgram 7
        nes2bram 5      ;= 57
        nes2chrram 6
        nes2chrbram 4   ;= 46
        nes2tv 'N'      ;= 00 00 00 00
        org $8000
Start:  dw Start        ;= 00 80
