; The game's sounds. ../common/sound.asm plays them and explains the steps.
;
; Only one plays at a time, and a busy board asks for many. So they are numbered from the
; least important to the most.

SOUND_PIN       = 1             ; and 2, at another pitch
SOUND_DROP      = 3             ; 4 is SOUND_STOP
SOUND_SIDE      = 5
SOUND_TULIP     = 6
SOUND_START     = 7
SOUND_GOLD      = 8
SOUND_WARNING   = 9
SOUND_HIT       = 10
SOUND_CRAWL     = 11
SOUND_BELL      = 12
SOUND_WIN       = 13
SOUND_FEVER     = 14
SOUND_CLEARED   = 15
SOUND_CASH_OUT  = 16
SOUND_BUST      = 17
SOUND_COUNT     = 17

Sounds:
        dw PinSound, OtherPinSound, DropSound, StopSound, SideSound, TulipSound
        dw StartPocketSound, GoldSound, WarningSound, HitSound, CrawlSound, BellSound
        dw WinSound, FeverSound, ClearedSound, CashOutSound, BustSound

; Asks for a sound only if all is quiet. In: A = the sound. Keeps X and Y.
AskQuietly:
        pha
        lda SoundTimer
        ora SoundEffect
        cmp #1                  ; carry is set for anything but 0, and PLA leaves it be
        pla
        bcs @done
        sta SoundEffect
@done:  rts

; Asks for a sound, unless that would cut a tune short. In: A = it. Keeps X and Y.
AskPolitely:
        cmp SoundEffect
        bcc @done               ; something more important has been asked for
        pha
        lda SoundTimer
        beq @free               ; carry is set
        lda #<(Tunes - 1)       ; is the step that comes next before the tunes?
        cmp SoundStep
        lda #>(Tunes - 1)
        sbc SoundStep+1
@free:  pla
        bcc @done
        sta SoundEffect
@done:  rts

PinSound:
        db 1, NOTE_A+OCTAVE_6, NOTE_E+OCTAVE_6, 0
OtherPinSound:
        db 1, NOTE_G+OCTAVE_6, NOTE_D+OCTAVE_6, 0
DropSound:
        db 2, NOTE_D+OCTAVE_4, NOTE_A+OCTAVE_4, 0
StopSound:
        db 4, NOTE_G+OCTAVE_3, NOTE_D+OCTAVE_3, 0
SideSound:
        db 6, NOTE_G+OCTAVE_5, NOTE_D+OCTAVE_5, 0
TulipSound:
        db 3, NOTE_E+OCTAVE_5, NOTE_C+OCTAVE_5
        db 8, NOTE_A+OCTAVE_5, NOTE_E+OCTAVE_5, 0
StartPocketSound:
        db 3, NOTE_D+OCTAVE_5, NOTE_G+OCTAVE_4
        db 3, NOTE_G+OCTAVE_5, NOTE_D+OCTAVE_5
        db 8, NOTE_D+OCTAVE_6, NOTE_G+OCTAVE_5, 0
GoldSound:
        db 3, NOTE_A+OCTAVE_5, NOTE_E+OCTAVE_5
        db 3, NOTE_D+OCTAVE_6, NOTE_A+OCTAVE_5
        db 9, NOTE_A+OCTAVE_6, NOTE_D+OCTAVE_6, 0

Tunes:
WarningSound:                   ; a siren, in sour pairs of notes
        db 6, NOTE_F+OCTAVE_4, NOTE_B+OCTAVE_4
        db 6, NOTE_D+OCTAVE_4, NOTE_G_SHARP+OCTAVE_4
        db 6, NOTE_F+OCTAVE_4, NOTE_B+OCTAVE_4, 0
HitSound:
        db 3, NOTE_G+OCTAVE_3, NOTE_G_SHARP+OCTAVE_3
        db 3, NOTE_E+OCTAVE_3, NOTE_F+OCTAVE_3
        db 7, NOTE_C+OCTAVE_3, NOTE_C_SHARP+OCTAVE_3, 0
CrawlSound:                     ; a step up for each icon
        db CRAWL_SPEED, NOTE_D+OCTAVE_5, NOTE_A+OCTAVE_3
        db CRAWL_SPEED, NOTE_D_SHARP+OCTAVE_5, NOTE_A+OCTAVE_3
        db CRAWL_SPEED, NOTE_E+OCTAVE_5, NOTE_A+OCTAVE_3
        db CRAWL_SPEED, NOTE_F+OCTAVE_5, NOTE_A+OCTAVE_3
        db 6, NOTE_F_SHARP+OCTAVE_5, NOTE_A+OCTAVE_3, 0
BellSound:
        db 10, NOTE_E+OCTAVE_6, NOTE_B+OCTAVE_5
        db 20, NOTE_E+OCTAVE_6, NOTE_B+OCTAVE_5, 0
WinSound:
        db 5, NOTE_D+OCTAVE_5, NOTE_G+OCTAVE_4
        db 5, NOTE_E+OCTAVE_5, NOTE_A+OCTAVE_4
        db 5, NOTE_A+OCTAVE_5, NOTE_D+OCTAVE_5
        db 16, NOTE_G+OCTAVE_5, NOTE_B+OCTAVE_4, 0
FeverSound:
        rept 2
        db 5, NOTE_G+OCTAVE_5, NOTE_G+OCTAVE_3
        db 5, NOTE_A+OCTAVE_5, NOTE_G+OCTAVE_4
        db 5, NOTE_D+OCTAVE_6, NOTE_B+OCTAVE_3
        db 5, NOTE_B+OCTAVE_5, NOTE_B+OCTAVE_4
        db 5, NOTE_E+OCTAVE_6, NOTE_C+OCTAVE_4
        db 10, NOTE_D+OCTAVE_6, NOTE_D+OCTAVE_4
        endr
        db 24, NOTE_G+OCTAVE_6, NOTE_B+OCTAVE_4, 0
ClearedSound:                   ; it ends on a question
        db 8, NOTE_G+OCTAVE_4, NOTE_E+OCTAVE_4
        db 8, NOTE_B+OCTAVE_4, NOTE_G+OCTAVE_4
        db 24, NOTE_A+OCTAVE_5, NOTE_F_SHARP+OCTAVE_4, 0
CashOutSound:                   ; and this is the answer
        db 6, NOTE_A+OCTAVE_5, NOTE_F_SHARP+OCTAVE_4
        db 6, NOTE_E+OCTAVE_5, NOTE_C+OCTAVE_4
        db 6, NOTE_F_SHARP+OCTAVE_5, NOTE_D+OCTAVE_4
        db 6, NOTE_D+OCTAVE_6, NOTE_A+OCTAVE_4
        db 30, NOTE_G+OCTAVE_6, NOTE_B+OCTAVE_4, 0
BustSound:
        db 14, NOTE_G+OCTAVE_4, NOTE_D_SHARP+OCTAVE_4
        db 14, NOTE_D_SHARP+OCTAVE_4, NOTE_C+OCTAVE_4
        db 14, NOTE_D+OCTAVE_4, NOTE_G_SHARP+OCTAVE_3
        db 36, NOTE_G+OCTAVE_3, NOTE_D+OCTAVE_3, 0
