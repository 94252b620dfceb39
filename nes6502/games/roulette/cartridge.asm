; Roulette: the whole cartridge, in the order in which it lies in the ROM.
;
; To learn how the game works, read game.asm and rows.asm. split.asm makes the rows slide.

OWN_BOARD = 1                   ; it has its own header and its own Irq

        db "NES", $1A
        db 2                    ; 32 KiB of program
        db 2                    ; 16 KiB of tiles
        db $41, $08             ; mapper 4 (MMC3), two tile maps side by side; NES 2.0
        dsb 8
        dsb $6000, $FF          ; only the last 8 KiB are sure to be there at power-on
        base $E000

        include "../common/hardware.asm"
        include "../common/mmc3.asm"
        include "../common/memory.asm"

ROWS            = 3

        enum $40
RowState:       dsb ROWS        ; one of the ROW_ values in rows.asm
RowSpeed:       dsb ROWS        ; in sixteenths of a pixel a frame
RowDelay:       dsb ROWS        ; frames left to run on
RowLow:         dsb ROWS        ; how far round it has gone, in sixteenths of a pixel
RowHigh:        dsb ROWS
RowStop:        dsb ROWS        ; the slice that it stopped on, 0-3
Presses:        dsb 1           ; in this spin
LastRow:        dsb 1           ; the row that the last of them was for
ResultTimer:    dsb 1           ; frames left before the next spin; 0 during one
Prize:          dsb 1
Lives:          dsb 1
Message:        dsb 1           ; the MESSAGE_ value that should be on the screen
MessageDrawn:   dsb 1
LivesDrawn:     dsb 1
Beat:           dsb 1           ; counts the frames of spins
Band:           dsb 1           ; the part of the screen that the next IRQ starts
BandScroll:     dsb ROWS + 1    ; what each row shows in this frame; the last is the text below
BandControl:    dsb ROWS + 1
        ende

        enum $0782
Random:         dsb 1
Noise:          dsb 1           ; keeps Random from repeating within 256 frames
        ende

        include "../common/startup.asm"
        include "../common/pad.asm"
        include "../common/drawing.asm"
        include "../common/numbers.asm"
        include "../common/sound.asm"
        include "sounds.asm"
        include "rows.asm"
        include "split.asm"
        include "display.asm"
        include "game.asm"
        include "../common/vectors.asm"

; Four banks of 256 tiles: one for the text, and one for each row with its third of the pictures.
; All start alike, so the lines between two bands look the same in either's bank.
        macro start_bank
        incbin "trim.tiles"
        pad ($ & $F000) + SPACE * 16
        endm

        start_bank
        incbin "../common/font.tiles"
TitleTile = $ / 16
        incbin "title.tiles"
        pad $1000

        macro row_bank third
        start_bank
        pad ($ & $F000) + FIRST_PICTURE_TILE * 16
        incbin "apple.tiles", third * THIRD_TILES * 16, THIRD_TILES * 16
        incbin "bell.tiles", third * THIRD_TILES * 16, THIRD_TILES * 16
        incbin "gem.tiles", third * THIRD_TILES * 16, THIRD_TILES * 16
        endm

        row_bank 0
        row_bank 1
        row_bank 2
