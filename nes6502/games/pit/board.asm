; The MMC3: its banks, and the IRQ that parts the machine from the arena. A jam shakes the one
; and a blow shakes the other, and neither disturbs what the player is reading or dodging.

SPLIT_LINE      = 87            ; it is black, which hides the change

; For the eight registers: the tiles in order, and then the program.
Banks:  db 0, 2, 4, 5, 6, 7, 0, 1

; Reset comes here, with RAM cleared and the picture off.
Main:
        sta IRQ_OFF
        ldx #7
@bank:  stx BANK_SELECT
        lda Banks,x
        sta BANK_DATA
        dex
        bpl @bank
        lda #1                  ; what scrolls off one side comes in at the other
        sta MIRRORING
        lda #$80                ; the cartridge's RAM is on
        sta RAM_CONTROL
        cli
        jmp StartGame

; Call in vertical blank.
StartSplit:
        lda ScreenShown
        cmp #SCREEN_MACHINE
        bne @done
        lda Quake
        and #%00000010
        sta ArenaScroll
        lda #SPLIT_LINE
        sta IRQ_LATCH
        sta IRQ_RELOAD
        sta IRQ_ON
@done:  rts

Irq:    pha
        sta IRQ_OFF
        lda ArenaScroll
        sta PPUSCROLL
        sta PPUSCROLL           ; the PPU takes no notice of y until the next frame
        pla
        rti
