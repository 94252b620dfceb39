; The game's sounds. ../common/sound.asm plays them and explains the steps.

SOUND_PRESS     = 1
SOUND_LOCK      = 2
SOUND_LOSE      = 3
SOUND_WIN       = 4
SOUND_JACKPOT   = 5
SOUND_COUNT     = 5

Sounds: dw PressSound, LockSound, LoseSound, WinSound, JackpotSound

PressSound:
        db 2, NOTE_D+OCTAVE_6, NOTE_A+OCTAVE_5
        db 4, NOTE_A+OCTAVE_5, NOTE_D+OCTAVE_5
        db 0
LockSound:
        db 2, NOTE_D+OCTAVE_4, NOTE_A+OCTAVE_3
        db 6, NOTE_D+OCTAVE_3, NOTE_D+OCTAVE_3
        db 0
LoseSound:
        db 8, NOTE_A+OCTAVE_4, NOTE_F+OCTAVE_4
        db 8, NOTE_G+OCTAVE_4, NOTE_E+OCTAVE_4
        db 22, NOTE_F+OCTAVE_4, NOTE_D+OCTAVE_4
        db 0
JackpotSound:                   ; a run up to the usual fanfare
        db 4, NOTE_D+OCTAVE_4, NOTE_A+OCTAVE_3
        db 4, NOTE_F_SHARP+OCTAVE_4, NOTE_D+OCTAVE_4
        db 4, NOTE_A+OCTAVE_4, NOTE_F_SHARP+OCTAVE_4
        db 12, NOTE_B+OCTAVE_4, NOTE_G+OCTAVE_4
        db 4, NOTE_E+OCTAVE_4, NOTE_C_SHARP+OCTAVE_4
        db 4, NOTE_A+OCTAVE_4, NOTE_E+OCTAVE_4
        db 12, NOTE_C_SHARP+OCTAVE_5, NOTE_A+OCTAVE_4
WinSound:
        db 5, NOTE_D+OCTAVE_5, NOTE_F_SHARP+OCTAVE_4
        db 5, NOTE_A+OCTAVE_5, NOTE_D+OCTAVE_5
        db 5, NOTE_G+OCTAVE_5, NOTE_E+OCTAVE_5
        db 24, NOTE_D+OCTAVE_6, NOTE_F_SHARP+OCTAVE_5
        db 0

; The triangle plucks a bass line while a row moves. It sounds an octave below the pulses.
TRI_LINEAR      = $4008
TRI_LO          = $400A
TRI_HI          = $400B
PLUCK           = 20            ; quarters of a frame

BassLine:
        db NOTE_D, NOTE_A, NOTE_D+OCTAVE_4, NOTE_A, NOTE_F, NOTE_A, NOTE_C+OCTAVE_4, NOTE_A
        db NOTE_G, NOTE_D+OCTAVE_4, NOTE_A_SHARP, NOTE_G, NOTE_A, NOTE_E, NOTE_A, NOTE_C_SHARP

StartBass:
        lda #%00000111
        sta SND_CHN
        lda #PLUCK
        sta TRI_LINEAR
        rts

PlayBass:
        lda ResultTimer
        bne @done
        inc Beat
        lda Beat
        and #7                  ; a note every eight frames
        bne @done
        lda Beat
        lsr a
        lsr a
        lsr a
        and #15
        tax
        lda BassLine,x
        asl a
        tax
        lda NotePeriods,x
        sta TRI_LO
        lda NotePeriods+1,x
        sta TRI_HI
@done:  rts
