; The seven machines, their cards and the rack: all that reels and pit share. Each file starts
; by saying what the game must provide. Here that is REEL_ROW and STREAM_COUNT.

; The symbols. ReelOrder holds them as icons, which are these numbers times 8.
STAR            = 0
DIAMOND         = 1
SKULL           = 2
ICON_COUNT      = 3

ICON_SIZE          = 4
REEL_COLUMN        = 6
REEL_SPACING       = 8
REEL_FRAME_PALETTE = 1

        include "../common/memory.asm"
        include "../reels/memory.asm"
        include "../common/pad.asm"
        include "../common/drawing.asm"
        include "../common/long_numbers.asm"
        include "../common/random.asm"
        include "../common/sound.asm"
        include "../common/reel_routines.asm"
        include "../common/reel_windows.asm"
        include "../reels/sounds.asm"
        include "../reels/machines.asm"
        include "../reels/odds.asm"
        include "../reels/spin.asm"
        include "../reels/round.asm"
        include "../reels/drums.asm"
        include "../reels/lines.asm"
        include "../reels/phrases.asm"
        include "../reels/card.asm"
        include "../reels/glossary.asm"
        include "../reels/display.asm"
