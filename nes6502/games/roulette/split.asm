; Five bands in one picture: the title, three rows, and the text below.
;
; The MMC3 counts lines and interrupts before each band. The handler then changes the scroll, and
; the bank of tiles too, since the three pictures need more than the PPU can hold at once.

; The MMC3 sees a line go by only if sprites and background use different halves of the tiles.
CONTROL         = NMI_ON | %00001000
ROWS_TOP        = 48
ROW_HEIGHT      = 48            ; the last two lines are black, which hides the change
TEXT_BANK       = 0

; Each IRQ comes as a line ends. The first three come two lines before their row, and the last
; one line into the blank tiles below the rows.
BandLines:      db ROW_HEIGHT - 1, ROW_HEIGHT - 1, ROW_HEIGHT + 2, 255
BandBanks:      db 4, 8, 12, TEXT_BANK

; Works out where each row is on the screen. A slice is in the middle when 64 pixels come before it.
PlaceRows:
        ldx #ROWS - 1
@row:   lda RowLow,x
        sta Scratch
        lda RowHigh,x
        rept 4
        lsr a
        ror Scratch
        endr
        tay                     ; Y and Scratch = whole pixels
        cpx #BACKWARD_ROW
        bne @centre
        lda #0
        sbc Scratch             ; CPX left carry set
        sta Scratch
        tya
        eor #$FF
        adc #0
        tay
@centre:
        lda Scratch
        sec
        sbc #64
        sta BandScroll,x
        tya
        sbc #0
        and #1                  ; which of the two tile maps
        ora #CONTROL
        sta BandControl,x
        dex
        bpl @row
        lda #CONTROL
        sta BandControl+ROWS
        rts

; Ends vertical blank's work: sets up the top band, and the IRQ that follows it.
StartBands:
        lda PictureMask
        sta PPUMASK
        ldx #ROWS               ; the title is shown just as the text is
        jsr ShowBand
        lda #0
        sta Band
        lda #ROWS_TOP - 2
        sta IRQ_LATCH
        sta IRQ_RELOAD
        sta IRQ_ON
        rts

; In: X = the band.
ShowBand:
        lda BandControl,x
        sta PPUCTRL
        lda BandScroll,x
        sta PPUSCROLL
        lda #0
        sta PPUSCROLL
        sta BANK_SELECT
        lda BandBanks,x
        sta BANK_DATA
        lda #1
        sta BANK_SELECT
        lda BandBanks,x
        ora #2
        sta BANK_DATA
        rts

Irq:    pha
        txa
        pha
        ldx Band
        lda BandLines,x
        sta IRQ_LATCH           ; in time for the next line's count
        sta IRQ_OFF
        sta IRQ_ON
        jsr ShowBand
        inc Band
        pla
        tax
        pla
        rti
