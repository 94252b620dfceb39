; Lucky Three: a slot machine. This file puts the cartridge together.

        db "NES", $1A           ; the header, for emulators:
        db 1, 1                 ; 16 KiB of program and 8 KiB of tiles,
        dsb 10                  ; on the plainest board

; The variables. An enum gives names to RAM and adds nothing to the ROM.
        enum $00
Frame:          dsb 1           ; the NMI handler counts it up
Held:           dsb 1           ; the buttons that are down
Pressed:        dsb 1           ; and those that have just gone down
Scratch:        dsb 2           ; any routine may use these
Spinning:       dsb 3           ; for each reel, 0 if it stands
Timer:          dsb 3           ; frames until its next icon
Position:       dsb 3           ; on its strip, from 0 to 7
Playing:        dsb 1           ; 1 from a spin's start until it is paid
Coins:          dsb 1
Message:        dsb 1           ; where its line starts in Messages
        ende

        base $C000
Main:
        jsr DrawScreen
        lda #STARTING_COINS
        sta Coins
        jsr Spin
        lda #NMI_ON
        sta PPUCTRL
@frame: jsr WaitFrame
        jsr Draw                ; first, since vertical blank is short
        jsr ReadPad
        jsr Update
        jmp @frame

        include "rules.asm"
        include "screen.asm"
        include "console.asm"

        pad $FFFA
        dw Nmi, Reset, Irq

; The tiles. Each takes 16 bytes, so "$ / 16" is the next one's number.
        base $0000
        pad " " * 16            ; this numbers the font as in ASCII
        incbin "font.tiles"
        incbin "trim.tiles"     ; from ` on
        pad $80 * 16
SevenTile = $ / 16
CherryTile = SevenTile + 32
BarTile = SevenTile + 48
BellTile = SevenTile + 64
        incbin "icons.tiles"    ; six icons of 4 x 4 tiles; two are spare
        pad $2000
