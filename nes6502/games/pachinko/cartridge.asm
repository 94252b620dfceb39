; Pachinko: the whole cartridge, in the order in which it lies in the ROM.
;
; To learn how the game works, read game.asm, then balls.asm, pockets.asm and spins.asm.

; The symbols, as they are stored in ReelOrder.
SEVEN           = $00
CHIP            = $08
CHERRY          = $10
BAR             = $18
BELL            = $20
STAR            = $28
ICON_COUNT      = 6

ICON_SIZE          = 4
REEL_ROW           = 24
REEL_COLUMN        = 6
REEL_SPACING       = 8
REEL_FRAME_PALETTE = 3

; Each kind of chance has its own stream. However many balls bounce, the reels and the
; House get the same numbers from the same seed.
BOARD_STREAM    = 0
WAVE_STREAM     = 1
REEL_STREAM     = 2
PILOT_STREAM    = 3
STREAM_COUNT    = 4

        include "../common/hardware.asm"
        include "../common/memory.asm"
        include "memory.asm"
        include "../common/startup.asm"
        include "../common/pad.asm"
        include "../common/drawing.asm"
        include "../common/long_numbers.asm"
        include "../common/random.asm"
        include "../common/sound.asm"
        include "../common/sprites.asm"
        include "../common/video_queue.asm"
        include "../common/reel_routines.asm"
        include "../common/reel_windows.asm"
        include "sounds.asm"
        include "game.asm"
        include "launcher.asm"
        include "balls.asm"
        include "pockets.asm"
        include "spins.asm"
        include "house.asm"
        include "autopilot.asm"
        include "display.asm"
        include "moving_parts.asm"
        include "stamps.asm"
        include "screen.asm"
        include "../common/vectors.asm"

; The tiles. Text needs the font at $20, and screen.asm needs the trim at "a".
HouseTile = $ / 16
AngryTile = HouseTile + 16
        incbin "house.tiles"
BallTile = $ / 16
LauncherTile = BallTile + 1
        incbin "sprites.tiles"
BaseTile = $ / 16
        incbin "pocket_bases.tiles"
        pad SPACE * 16
        incbin "../common/font.tiles"
        pad 'a' * 16
        incbin "trim.tiles"
MouthTile = $ / 16
        incbin "pocket_mouths.tiles"
LogoTile = $ / 16
        incbin "logo.tiles"
IconTile = $ / 16
        incbin "icons.tiles"
        pad $2000
