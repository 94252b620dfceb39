; Reels: the whole cartridge, in the order in which it lies in the ROM. It opens on the
; rack, or on one machine if START_MACHINE is defined as its number, 0-6.
;
; To learn how the game works, read machines.asm, odds.asm, spin.asm and game.asm.

; The symbols. ReelOrder holds them as icons, which are these numbers times 8.
STAR            = 0
DIAMOND         = 1
SKULL           = 2
ICON_COUNT      = 3

ICON_SIZE          = 4
REEL_ROW           = 8
REEL_COLUMN        = 6
REEL_SPACING       = 8
REEL_FRAME_PALETTE = 1

STREAM_COUNT    = 1

        include "../common/hardware.asm"
        include "../common/memory.asm"
        include "memory.asm"
        include "../common/startup.asm"
        include "../common/pad.asm"
        include "../common/drawing.asm"
        include "../common/long_numbers.asm"
        include "../common/random.asm"
        include "../common/sound.asm"
        include "../common/reel_routines.asm"
        include "../common/reel_windows.asm"
        include "sounds.asm"
        include "machines.asm"
        include "odds.asm"
        include "spin.asm"
        include "game.asm"
        include "drums.asm"
        include "lines.asm"
        include "card.asm"
        include "status.asm"
        include "display.asm"
        include "screens.asm"
        include "../common/vectors.asm"

; The tiles. Text needs the font at $20, and screens.asm needs the trim just after it.
UnknownTile = $ / 16
        incbin "../common/unknown_icon.tiles"
CabinetTile = $ / 16
        incbin "cabinet.tiles"
        pad SPACE * 16
        incbin "../common/font.tiles"
        incbin "trim.tiles"
        pad $80 * 16
StarTile = $ / 16
DiamondTile = StarTile + 16
SkullTile = StarTile + 32
        incbin "symbols.tiles"
TitleTile = $ / 16
        incbin "title.tiles"
TallDigitTile = $ / 16
        incbin "tall_digits.tiles"
GaugeTile = $ / 16
        incbin "gauge.tiles"
        pad $2000
