; The console: power-on, the frame, the pad and a beep.

        enum $2000
PPUCTRL:        dsb 1
PPUMASK:        dsb 1
PPUSTATUS:      dsb 3
PPUSCROLL:      dsb 1
PPUADDR:        dsb 1
PPUDATA:        dsb 1
        ende

        enum $4000
SQ1_VOL:        dsb 1
SQ1_SWEEP:      dsb 1
SQ1_LO:         dsb 1
SQ1_HI:         dsb 18
SND_CHN:        dsb 1
JOY1:           dsb 1
JOY2:           dsb 1
        ende

NMI_ON          = %10000000     ; for PPUCTRL
SHOW_BACKGROUND = %00001010     ; for PPUMASK
NOTE_STOP       = 253           ; periods: lower is higher
NOTE_WON        = 84

Reset:
        sei
        ldx #$40
        stx JOY2                ; no IRQ from the sound chip
        ldx #$FF
        txs
        inx
        stx PPUCTRL
        stx PPUMASK
        txa
@clear: sta $00,x               ; RAM wakes up holding noise
        inx
        bne @clear
        bit PPUSTATUS
        ldx #2                  ; the PPU takes two frames to warm up
@blank: bit PPUSTATUS
        bpl @blank
        dex
        bne @blank
        jmp Main

; The PPU interrupts each time that it has drawn a picture.
Nmi:    inc Frame
Irq:    rti

WaitFrame:
        lda Frame
@wait:  cmp Frame
        beq @wait
        rts

; Fills Held and Pressed. From bit 7 down: A B Select Start U D L R.
ReadPad:
        ldx Held
        lda #1
        sta JOY1
        sta Held                ; this 1 falls out after eight buttons
        lsr a
        sta JOY1
@next:  lda JOY1
        lsr a
        rol Held
        bcc @next
        txa
        eor #$FF
        and Held
        sta Pressed
        rts

; In: A = a note. It fades by itself.
Beep:
        sta SQ1_LO
        lda #%00000001
        sta SND_CHN
        lda #%10000100          ; a square wave, in a quick fade
        sta SQ1_VOL
        lda #%00001000          ; no sweep, and a long note
        sta SQ1_SWEEP
        sta SQ1_HI
        rts
