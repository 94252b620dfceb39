; The board, its reels and the flow of a run: all that pachinko and descent share. Each file
; starts by saying what the game must provide. Here that is STREAM_COUNT, 4 or more.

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

        include "../common/hardware.asm"
        include "../common/memory.asm"
        include "../pachinko/memory.asm"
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
        include "../pachinko/sounds.asm"
        include "../pachinko/run.asm"
        include "../pachinko/tray.asm"
        include "../pachinko/balls.asm"
        include "../pachinko/pockets.asm"
        include "../pachinko/spins.asm"
        include "../pachinko/demo.asm"
        include "../pachinko/display.asm"
        include "../pachinko/flourishes.asm"
        include "../pachinko/stamps.asm"
