; The game's sounds. ../common/sound.asm plays them and explains the steps.

SOUND_SPIN      = 1
SOUND_PAIR      = 2
SOUND_JACKPOT   = 3             ; 4 is SOUND_STOP, from ../common/reel_routines.asm
SOUND_JAM       = 5
SOUND_SINGLE    = 6
SOUND_TRIPLE    = 7
SOUND_SUSPENSE  = 8
SOUND_TIME_UP   = 9
SOUND_MOVE      = 10
SOUND_COUNT     = 10

Sounds:
        dw SpinSound, PairSound, JackpotSound, StopSound, JamSound
        dw SingleSound, TripleSound, SuspenseSound, TimeUpSound, MoveSound

SpinSound:                      ; a ratchet
        db 2, NOTE_E+OCTAVE_3, NOTE_B+OCTAVE_3
        db 2, NOTE_B+OCTAVE_3, NOTE_E+OCTAVE_4
        db 2, NOTE_G+OCTAVE_3, NOTE_D+OCTAVE_4
        db 3, NOTE_D+OCTAVE_4, NOTE_G+OCTAVE_4
        db 0

StopSound:
        db 1, NOTE_B+OCTAVE_5, NOTE_E+OCTAVE_5
        db 4, NOTE_E+OCTAVE_3, NOTE_B+OCTAVE_3
        db 0

SuspenseSound:                  ; the same clunk, and then a climb
        db 1, NOTE_B+OCTAVE_5, NOTE_E+OCTAVE_5
        db 5, NOTE_E+OCTAVE_3, NOTE_B+OCTAVE_3
        db 7, NOTE_B+OCTAVE_4, NOTE_B+OCTAVE_3
        db 7, NOTE_C+OCTAVE_5, NOTE_C+OCTAVE_4
        db 7, NOTE_C_SHARP+OCTAVE_5, NOTE_C_SHARP+OCTAVE_4
        db 7, NOTE_D+OCTAVE_5, NOTE_D+OCTAVE_4
        db 14, NOTE_D_SHARP+OCTAVE_5, NOTE_D_SHARP+OCTAVE_4
        db 0

JamSound:                       ; notes a semitone apart grind against each other
        rept 4
        db 2, NOTE_F+OCTAVE_3, NOTE_F_SHARP+OCTAVE_3
        db 2, NOTE_C_SHARP+OCTAVE_3, NOTE_D+OCTAVE_3
        endr
        db 20, NOTE_C+OCTAVE_3, NOTE_C_SHARP+OCTAVE_3
        db 0

SingleSound:
        db 3, NOTE_E+OCTAVE_3, NOTE_B+OCTAVE_3
        db 8, NOTE_E+OCTAVE_4, NOTE_B+OCTAVE_3
        db 0

PairSound:
        db 5, NOTE_B+OCTAVE_4, NOTE_G_SHARP+OCTAVE_4
        db 14, NOTE_E+OCTAVE_5, NOTE_B+OCTAVE_4
        db 0

TripleSound:
        db 4, NOTE_E+OCTAVE_5, NOTE_B+OCTAVE_4
        db 4, NOTE_G_SHARP+OCTAVE_5, NOTE_E+OCTAVE_5
        db 4, NOTE_B+OCTAVE_5, NOTE_G_SHARP+OCTAVE_5
        db 22, NOTE_E+OCTAVE_6, NOTE_B+OCTAVE_5
        db 0

JackpotSound:
        rept 2
        db 3, NOTE_E+OCTAVE_5, NOTE_E+OCTAVE_4
        db 3, NOTE_B+OCTAVE_5, NOTE_G_SHARP+OCTAVE_4
        db 3, NOTE_E+OCTAVE_6, NOTE_B+OCTAVE_4
        endr
        db 4, NOTE_F_SHARP+OCTAVE_6, NOTE_D+OCTAVE_5
        db 4, NOTE_A+OCTAVE_6, NOTE_F_SHARP+OCTAVE_5
        db 24, NOTE_G_SHARP+OCTAVE_6, NOTE_E+OCTAVE_5
        db 0

TimeUpSound:                    ; a shop's door chime
        db 12, NOTE_G_SHARP+OCTAVE_5, NOTE_E+OCTAVE_5
        db 12, NOTE_E+OCTAVE_5, NOTE_B+OCTAVE_4
        db 16, NOTE_B+OCTAVE_4, NOTE_G_SHARP+OCTAVE_4
        db 0

MoveSound:
        db 3, NOTE_B+OCTAVE_5, NOTE_B+OCTAVE_4
        db 0
