; The game's sounds. ../common/sound.asm plays them and explains the steps.

SOUND_SPIN      = 1
SOUND_WIN       = 2
SOUND_JACKPOT   = 3             ; 4 is SOUND_STOP, which CheckStopReels asks for
SOUND_LOSE      = 5
SOUND_COUNT     = 5

Sounds:
        dw SpinSound, WinSound, JackpotSound, StopSound, LoseSound

SpinSound:                      ; the lever winds up
        db 2, NOTE_G+OCTAVE_3, NOTE_D+OCTAVE_4
        db 2, NOTE_C+OCTAVE_4, NOTE_G+OCTAVE_4
        db 2, NOTE_F+OCTAVE_4, NOTE_C+OCTAVE_5
        db 2, NOTE_A+OCTAVE_4, NOTE_E+OCTAVE_5
        db 6, NOTE_D+OCTAVE_5, NOTE_A+OCTAVE_5
        db 0

StopSound:                      ; a click and a thud
        db 2, NOTE_A+OCTAVE_5, NOTE_E+OCTAVE_5
        db 5, NOTE_A+OCTAVE_3, NOTE_E+OCTAVE_3
        db 0

WinSound:
        db 5, NOTE_A+OCTAVE_4, NOTE_F+OCTAVE_4
        db 5, NOTE_C+OCTAVE_5, NOTE_A+OCTAVE_4
        db 5, NOTE_G+OCTAVE_5, NOTE_E+OCTAVE_5
        db 18, NOTE_F+OCTAVE_5, NOTE_A+OCTAVE_4
        db 0

JackpotSound:
        db 5, NOTE_F+OCTAVE_5, NOTE_F+OCTAVE_4
        db 5, NOTE_C+OCTAVE_5, NOTE_A+OCTAVE_4
        db 10, NOTE_A+OCTAVE_5, NOTE_C+OCTAVE_5
        db 5, NOTE_G+OCTAVE_5, NOTE_G+OCTAVE_4
        db 5, NOTE_D+OCTAVE_5, NOTE_A_SHARP+OCTAVE_4
        db 10, NOTE_A_SHARP+OCTAVE_5, NOTE_D+OCTAVE_5
        db 5, NOTE_C+OCTAVE_6, NOTE_E+OCTAVE_5
        db 5, NOTE_G+OCTAVE_5, NOTE_C+OCTAVE_5
        db 5, NOTE_C+OCTAVE_6, NOTE_E+OCTAVE_5
        db 5, NOTE_E+OCTAVE_6, NOTE_G+OCTAVE_5
        db 30, NOTE_F+OCTAVE_6, NOTE_A+OCTAVE_5
        db 0

LoseSound:                      ; a sigh
        db 9, NOTE_D+OCTAVE_4, NOTE_A_SHARP+OCTAVE_3
        db 9, NOTE_C_SHARP+OCTAVE_4, NOTE_A+OCTAVE_3
        db 20, NOTE_A+OCTAVE_3, NOTE_F+OCTAVE_3
        db 0
