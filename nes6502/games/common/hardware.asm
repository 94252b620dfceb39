; The console's ports, and the header that tells an emulator what cartridge this is.
; A game includes this file first.

; The picture processor (PPU) has a memory of its own. The 6502 reaches it through a
; keyhole: write an address to PPUADDR, high byte first, then bytes to PPUDATA.
        enum $2000
PPUCTRL:        dsb 1           ; bit 7 asks for an NMI at each vertical blank
PPUMASK:        dsb 1           ; turns background and sprites on and off
PPUSTATUS:      dsb 1           ; bit 7 is set when vertical blank begins
OAMADDR:        dsb 1
OAMDATA:        dsb 1
PPUSCROLL:      dsb 1           ; written twice: x, then y
PPUADDR:        dsb 1
PPUDATA:        dsb 1           ; the address goes up by one after each byte
        ende

; The sound chip. Pulse 2 has the same four ports as pulse 1, four bytes on.
        enum $4000
SQ1_VOL:        dsb 1           ; tone colour and volume
SQ1_SWEEP:      dsb 1
SQ1_LO:         dsb 1           ; the period, which sets the pitch
SQ1_HI:         dsb 1
SQ2_VOL:        dsb 1
SQ2_SWEEP:      dsb 1
SQ2_LO:         dsb 1
SQ2_HI:         dsb 1
        ende

        enum $4014
OAMDMA:         dsb 1
SND_CHN:        dsb 1           ; one bit turns on each sound channel
JOY1:           dsb 1           ; the first pad, a button at a time
JOY2:           dsb 1           ; read: the second pad; write: the sound chip's clock
        ende

; Places in the PPU's memory.
TILE_MAP        = $2000         ; 30 rows of 32 tile numbers
ATTRIBUTES      = $23C0         ; the palette of each square of 2 x 2 tiles
PALETTES        = $3F00         ; four for the background, then four for sprites

; The NES 2.0 header. It is part of the file, but the 6502 never sees it. A game on another
; board sets OWN_BOARD, and provides a header and an Irq.
        ifndef OWN_BOARD
        db "NES", $1A
        db 1                    ; 16 KiB of program, at $C000
        db 1                    ; 8 KiB of tiles
        db $00, $08, $00, $00   ; mapper 0 (NROM); the 8 says "this is NES 2.0"
        db $07                  ; 64 << 7 bytes = 8 KiB of cartridge RAM, at $6000
        db 0, 0, 0, 0, 0

        base $C000
        endif
