; Sound effects and jingles on the two pulse channels.
;
; A game asks for a sound by storing its number, from 1, in SoundEffect. It provides
; Sounds, a table of SOUND_COUNT addresses. A sound is a list of steps that ends with a
; 0, and a step is three bytes: its length in frames, and a note for each channel.
;
;       db 6, NOTE_E+OCTAVE_5, NOTE_C+OCTAVE_5

NOTE_C          = 0
NOTE_C_SHARP    = 1
NOTE_D          = 2
NOTE_D_SHARP    = 3
NOTE_E          = 4
NOTE_F          = 5
NOTE_F_SHARP    = 6
NOTE_G          = 7
NOTE_G_SHARP    = 8
NOTE_A          = 9
NOTE_A_SHARP    = 10
NOTE_B          = 11
OCTAVE_3        = 0
OCTAVE_4        = 12            ; middle C's octave
OCTAVE_5        = 24
OCTAVE_6        = 36

; For SQ1_VOL and SQ2_VOL: the wave's shape, and "we set volume and length ourselves".
TONE_ROUND      = %10110000     ; high for half of each wave
TONE_REEDY      = %01110000     ; high for a quarter
LOUDEST         = 11
SOFTEST         = 3

; Call once, before any sound.
StartSound:
        lda #%00000011          ; both pulse channels
        sta SND_CHN
        lda #$08                ; no sweep; with 0 here the low notes would be muted
        sta SQ1_SWEEP
        sta SQ2_SWEEP
        lda #0
        ; falls through

; In: A = the volume for both channels, 0-15.
SetVolume:
        sta SoundVolume
        ora #TONE_ROUND
        sta SQ1_VOL
        lda SoundVolume
        lsr a                   ; the second voice only accompanies
        ora #TONE_REEDY
        sta SQ2_VOL
        rts

; Call before a frame's logic. Taking the last frame's request only now leaves it in
; SoundEffect between the frames, where a debugger can see it or poke one in.
TakeSoundRequest:
        lda SoundEffect
        beq @done
        sta SoundWaiting
        lda #0
        sta SoundEffect
@done:  rts

; Call once a frame, after the drawing: sound does not need vertical blank.
PlaySound:
        ldx SoundWaiting
        beq @carry_on
        lda #0
        sta SoundWaiting
        cpx #SOUND_COUNT + 1
        bcs @carry_on           ; there is no such sound
        txa
        asl a                   ; two bytes an address
        tax
        lda Sounds-2,x
        sta SoundStep
        lda Sounds-1,x
        sta SoundStep+1
        jmp @next_step

@carry_on:
        lda SoundTimer
        beq @done               ; all quiet
        dec SoundTimer
        beq @next_step
        ldx SoundVolume         ; each note fades, like a struck bell
        cpx #SOFTEST
        beq @done
        dex
        txa
        jmp SetVolume
@done:  rts

@next_step:
        ldy #0
        lda (SoundStep),y
        sta SoundTimer
        beq SetVolume           ; the end: A is 0, which is silence
        ldx #0
        jsr StartNote
        ldx #SQ2_VOL - SQ1_VOL
        jsr StartNote
        lda SoundStep
        clc
        adc #3
        sta SoundStep
        bcc @strike
        inc SoundStep+1
@strike:
        lda #LOUDEST
        jmp SetVolume

; Gives the step's next note to a channel.
; In: X = 0 for pulse 1 or 4 for pulse 2, Y = the place of the last byte read.
StartNote:
        iny
        sty Scratch
        lda (SoundStep),y
        asl a
        tay
        lda NotePeriods,y
        sta SQ1_LO,x
        lda NotePeriods+1,y
        sta SQ1_HI,x
        ldy Scratch
        rts

; period = 1,789,773 / (16 x frequency) - 1, from C to B
NotePeriods:
        dw 854, 806, 761, 718, 678, 640, 604, 570, 538, 507, 479, 452   ; octave 3
        dw 427, 403, 380, 359, 338, 319, 301, 284, 268, 253, 239, 225   ; octave 4
        dw 213, 201, 189, 179, 169, 159, 150, 142, 134, 126, 119, 112   ; octave 5
        dw 106, 100,  94,  89,  84,  79,  75,  70,  66,  63,  59,  56   ; octave 6
