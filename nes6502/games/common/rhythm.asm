; The three channels that sound.asm leaves free: a bass note, a burst of noise and a thump.
; The chip ends each by itself, so none needs looking after, and none cuts a jingle short.
;
; The game provides the byte ThumpWanted.

        enum $4008
TRI_LINEAR:     dsb 2           ; how long a note of the triangle lasts
TRI_LO:         dsb 1
TRI_HI:         dsb 1
NOISE_VOL:      dsb 2
NOISE_LO:       dsb 1
NOISE_HI:       dsb 1
DMC_FREQ:       dsb 1           ; the channel that plays samples
DMC_RAW:        dsb 1
DMC_START:      dsb 1
DMC_LEN:        dsb 1
        ende

; For PlayNoise: the pitch in the low four bits, and how slowly it fades in the high four.
NOISE_TICK      = $03
NOISE_CRACK     = $28
NOISE_SWOOSH    = $65
NOISE_CRASH     = $7D

ALL_BUT_SAMPLES = %00001111     ; for SND_CHN
BASS_LENGTH     = 28            ; in quarters of a frame
LONGEST         = %00001000     ; for TRI_HI and NOISE_HI: the note is not cut off early

; Call once, after StartSound.
StartRhythm:
        lda #ALL_BUT_SAMPLES
        sta SND_CHN
        lda #$0A                ; 12,600 bits a second
        sta DMC_FREQ
        lda #(ThumpSample - $C000) / 64
        sta DMC_START
        lda #1                  ; 17 bytes
        sta DMC_LEN
        rts

; The triangle sounds an octave below the pulses. In: A = the note. Keeps X.
PlayBass:
        asl a
        tay
        lda #BASS_LENGTH
        sta TRI_LINEAR
        lda NotePeriods,y
        sta TRI_LO
        lda NotePeriods+1,y
        ora #LONGEST
        sta TRI_HI
        rts

; In: A = one of the NOISE_ values. Keeps X and Y.
PlayNoise:
        pha
        and #%00001111
        sta NOISE_LO
        pla
        lsr a
        lsr a
        lsr a
        lsr a
        sta NOISE_VOL
        lda #LONGEST
        sta NOISE_HI
        rts

; Call just after ReadPad. Fetching a sample can spoil a read of the pad, so this one
; starts here and is over before the next.
PlayThump:
        lda ThumpWanted
        beq @done
        lda #0
        sta ThumpWanted
        sta DMC_RAW
        lda #ALL_BUT_SAMPLES | %00010000
        sta SND_CHN
@done:  rts

; A 1 steps the level up and a 0 steps it down: one swing of a drum's skin.
        align 64, $FF
ThumpSample:
        db $FF, $FF, $FF, $FF, $FF, $FF, $77, $55, $11, $11, $00, $00, $00, $00, $00, $00, $00
