; The sign over the pins, for each phase after the first. A game includes this file after the
; sign that it starts with.

SIGN_BONUS      = TILE_MAP + 32 * 9 + 18
SIGN_TRAY       = TILE_MAP + 32 * 11 + 18

        db "                "
        db "jijijijijijijiji"
        db "                "
        db "ijijijijijijijij"
        db "                "
        db "jijijijijijijiji"
        db "                "

        db "abbbbbbbbbbbbbbc"
        db "d              e"
        db "d A RIDE       e"
        db "d              e"
        db "d B CASH       e"
        db "d              e"
        db "fggggggggggggggh"

        db "abbbbbbbbbbbbbbc"
        db "d              e"
        db "d  CASHED OUT  e"
        db "d              e"
        db "d  SCORE       e"
        db "d              e"
        db "fggg START ggggh"

        db "abbbbbbbbbbbbbbc"
        db "d              e"
        db "d    BUST!     e"
        db "d              e"
        db "d  SCORE     0 e"
        db "d              e"
        db "fggg START ggggh"
