; The two screens, typed as they appear: a character is a tile. Capitals, digits and
; signs are the font, and the rest are in trim.tiles:
;
;   a-h  the cabinet     q-t  the pay line's arrows      x  a lamp    z  left, right
;   i-p  a drum's rim    u-w  a star, diamond and skull  y  a shelf
;
; The gaps are filled by the lines that are listed here. Under each screen is its
; colour map, a palette number for each 2 x 2 tiles.

; Each screen's lines, an even number of them.
Lines:
        line 13, RackCursorLine
        line 14, NameLine
        line 16, MottoLine
        line 18, PaceLine
        line 20, WeightsLine
        line 22, TrickLine
        line 24, BestLine
        line 26, CharmsLine
        line 13, RackCursorLine
        line 6, GlossaryLine
MACHINE_LINES = $ - Lines
        line 16, MessageLine
        line 15, CharmCursorLine
        line 19, MetersTopLine
        line 20, MetersBottomLine
        line 18, LabelsLine
        line 3, RoundLine
        line 1, NameLine
        line 22, PaceLine
        line 25, WeightsLine
        line 23, TrickLine
        line 26, HeldLine
        line 28, GlossaryLine
ALL_LINES = $ - Lines

LinesStarts:
        db 0, MACHINE_LINES
LinesEnds:
        db MACHINE_LINES, ALL_LINES

Screens:
        dw RackScreen, MachineScreen

TitleLetters:                   ; title.tiles has each once: R E L S
        db TitleTile, TitleTile + 12, TitleTile + 12, TitleTile + 24, TitleTile + 36
TITLE_LENGTH = $ - TitleLetters

UpdatePicture:
        ldx #SCREEN_RACK
        lda Phase
        beq @show
        ldx #SCREEN_MACHINE
@show:  jmp ShowScreen

Palettes:
        db $0F, $2D, $00, $10   ; greys, for all that is out of the light
        db $0F, $2D, $00, $30   ; the machine's own: DrawColours sets the middle two
        db $0F, $17, $27, $30   ; the star, the skull and the gauge
        db $0F, $12, $21, $30   ; the diamond

        macro rack_keys
        db "  z PICK  A PLAY  B NO CHARMS   "
        endm
        include "rack_screen.asm"

MachineScreen:
        db "                                "
        db "  abbbbbbbbbbbbbbbbbbbbbbbbbbc  "
        db "  d                          e  "
        db "  d                          e  "
        db "  d                          e  "
        db "  d  ijjjjk  ijjjjk  ijjjjk  e  "
        db "  d  l    m  l    m  l    m  e  "
        db "  d  l    m  l    m  l    m  e  "
        db "  d  l    m  l    m  l    m  e  "
        db "  d ql    m  l    m  l    ms e  "
        db "  d rl    m  l    m  l    mt e  "
        db "  d  l    m  l    m  l    m  e  "
        db "  d  l    m  l    m  l    m  e  "
        db "  d  l    m  l    m  l    m  e  "
        db "  d  noooop  noooop  noooop  e  "
        db "  d                          e  "
        db "  d                          e  "
        db "  fggggggggggggggggggggggggggh  "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "
        db "                                "

        db "1111111111111111"
        db "1111111111111111"
        db "1111111111111111"
        db "1110011001100111"
        db "1111111111111111"
        db "1111111111111111"
        db "1110011001100111"
        db "1111111111111111"
        db "1111111111111111"
        db "1111122222211111"
        db "1111122222211111"
        db "1111111111111111"
        db "1211113111121111"
        db "1111112113112111"
        db "0000000000000000"
