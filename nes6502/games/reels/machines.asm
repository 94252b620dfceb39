; The seven machines. One engine plays them all, and the card is computed from the same
; rows, so none of these numbers is typed anywhere else.

MACHINE_COUNT   = 7
CHARM_POINTS    = 4             ; what a charm adds to its symbol's weight
STANDARD_CAP    = 70            ; the card promises this cap; WeightCap starts at it
FLOOR_TENTHS    = 14            ; no spin is shorter than 1.4 seconds

; The 6502 has only whole numbers, so fractions are counted in tenths:
;   tenths   of a second, from one spin to the next
;   jams     in tenths of a percent
;   notch    1 if a single counts as a pair, and a pair as a triple
;   luck     the luck factor in tenths, which is also what a miss adds to the gauge
;   leak     what the gauge loses each second, in tenths
        macro machine tenths, jams, star, diamond, skull, notch, luck, leak
        db tenths
        dw jams
        db star, diamond, skull, notch, luck, leak
        endm

Machines:
        ;   tenths  jams    weights    notch luck leak
        machine 30,  80,   42, 27, 31,   0,   10,   0   ; honnete
        machine 36,  80,   42, 27, 31,   1,   10,   0   ; rouillee
        machine 22, 144,   34, 33, 33,   0,   10,   0   ; fievreuse
        machine 30,  80,   42, 27, 31,   0,   20,  20   ; voleuse
        machine 39, 190,   42, 27, 31,   1,   10,   0   ; bancale
        machine 32,   0,   34, 33, 33,   0,   10,   0   ; muette
        machine 19, 110,   42, 27, 31,   0,   25,  35   ; detraquee

RowStarts:
ROW_NUMBER = 0
        rept MACHINE_COUNT
        db ROW_NUMBER * RULES_SIZE
ROW_NUMBER = ROW_NUMBER + 1
        endr

; The font has no accents: "{" is E acute and "|" is E circumflex, from trim.tiles.
Names:
        db "bbbbbbbbx HONN|TE xbbbbbbb"
        db "bbbbbbbx ROUILL{E xbbbbbbb"
        db "bbbbbbbx FI{VREUSE xbbbbbb"
        db "bbbbbbbbx VOLEUSE xbbbbbbb"
        db "bbbbbbbbx BANCALE xbbbbbbb"
        db "bbbbbbbbx MUETTE xbbbbbbbb"
        db "bbbbbbbx D{TRAQU{E xbbbbbb"
Mottoes:
        db "      THE HONEST ONE      "
        db "      THE RUSTY ONE       "
        db "     THE FEVERISH ONE     "
        db "        THE THIEF         "
        db "      THE WOBBLY ONE      "
        db "      THE SILENT ONE      "
        db "     THE UNHINGED ONE     "

; A dark and a light colour for each machine, then for a jam and for a win.
Colours:
        db $1A,$2A, $07,$27, $15,$25, $13,$23, $18,$38, $1C,$2C, $14,$29
COLOURS_JAM     = $ - Colours
        db $06,$16
COLOURS_WIN     = $ - Colours
        db $28,$30
