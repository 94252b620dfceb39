; One spin: the reels roll, the draw is made, they land on it from left to right, and it
; scores. Unlike Bonus Chance's, these reels only show what the draw has decided.

STAGE_STILL     = 0
STAGE_ROLLING   = 1             ; nothing is decided yet
STAGE_LANDING   = 2

RESULT_NONE     = 0
RESULT_JAM      = 1
RESULT_SINGLE   = 2
RESULT_PAIR     = 3
RESULT_TRIPLE   = 4
RESULT_JACKPOT  = 5

FULL_LUCK       = 100
RESULT_FRAMES   = 40
CENTRED         = 2             ; SlotCounter when an icon is square on the pay line

Prizes:                         ; by result
        db 0, 0, 1, 4, 10, 10
ResultSounds:
        db 0, SOUND_JAM, SOUND_SINGLE, SOUND_PAIR, SOUND_TRIPLE, SOUND_JACKPOT

; No symbol is ever more than four places away, so a reel lands within 16 frames.
Strips:
        db 8*STAR, 8*DIAMOND, 8*STAR, 8*SKULL, 8*DIAMOND, 8*STAR, 8*DIAMOND, 8*SKULL
        db 8*DIAMOND, 8*SKULL, 8*STAR, 8*DIAMOND, 8*STAR, 8*SKULL, 8*DIAMOND, 8*STAR
        db 8*SKULL, 8*STAR, 8*DIAMOND, 8*STAR, 8*SKULL, 8*DIAMOND, 8*STAR, 8*DIAMOND

StartSpin:
        inc SpinCount
        lda SpinTenths
        sta SpinTimer
        jsr WaitLong
        lda #SOUND_SPIN
        sta SoundEffect
        lda #STAGE_ROLLING
        ; falls through

; In: A = the stage.
StartReels:
        sta SpinStage
        lda #1
        sta ReelState
        sta ReelState+1
        sta ReelState+2
        lda #RESULT_NONE
        sta Result
        rts

; A slow machine takes its time. Even at the floor, three waits and three landings are
; over before the next spin.
WaitLong:
        lda SpinTenths
        bpl @double
        lda #127
@double:
        asl a
        sec
        sbc #19
        sta LandTimer
        rts

; Scores a spin that is still going when the next is due, as it may be after a poke.
FinishSpin:
        lda SpinStage
        beq @done
        cmp #STAGE_ROLLING
        bne @score
        jsr Decide
        lda Jammed
        bne @done
@score: jmp ScoreSpin
@done:  rts

; Does this frame's share of a spin.
RunSpin:
        lda SpinStage
        beq @done
        cmp #STAGE_ROLLING
        bne @landing
        dec LandTimer
        beq Decide
@done:  rts
@landing:
        jsr LandReels
        bcc @done
        jmp ScoreSpin

Decide:
        lda #0
        sta Jackpot
        sta LandTimer
        jsr Draw
        lda Jammed
        bne Jam
        lda #STAGE_LANDING
        sta SpinStage
        lda Luck
        cmp #FULL_LUCK
        bcc @done
        inc Jackpot             ; the first symbol, three times
        lda Drawn
        sta Drawn+1
        sta Drawn+2
@done:  rts

; The reels seize, each part of the way between two icons.
Jam:
        ldx #2
@reel:  lda #0
        sta ReelState,x
        lda JammedCounters,x
        sta SlotCounter,x
        dex
        bpl @reel
        ldx #RESULT_JAM
        jmp Pay

JammedCounters:
        db 4, 1, 3

; Stops the leftmost spinning reel, once its wait is over and its symbol comes round.
; Out: carry is set if all three have landed.
LandReels:
        ldx #0
@look:  lda ReelState,x
        bne @spinning
        inx
        cpx #3
        bcc @look
        rts
@spinning:
        lda LandTimer
        beq @due
        dec LandTimer
@not_yet:
        clc
        rts
@due:   lda SlotCounter,x
        cmp #CENTRED + 1
        bcs @not_yet
        load_icon
        lsr a
        lsr a
        lsr a
        cmp Drawn,x
        bne @not_yet
        lda #0
        sta ReelState,x
        lda #CENTRED
        sta SlotCounter,x
        lda #SOUND_STOP
        sta SoundEffect
        lda SpinTenths
        lsr a
        sta LandTimer
        cpx #1
        bne @look
        lda Drawn               ; two alike: keep the player waiting for the third
        cmp Drawn+1
        bne @look
        jsr WaitLong
        lda #SOUND_SUSPENSE
        sta SoundEffect
        bne @look               ; always taken

ScoreSpin:
        ldx #RESULT_JACKPOT
        lda Jackpot
        beq @count
        lda #0
        sta Luck
        sta LuckHundredths
        beq Pay                 ; always taken

@count: ldx #RESULT_SINGLE
        lda Drawn
        cmp Drawn+1
        bne @differ
        inx                     ; a pair at least
@differ:
        cmp Drawn+2
        beq @third
        cpx #RESULT_PAIR
        beq @counted
        lda Drawn+1
        cmp Drawn+2
        bne @counted
@third: inx                     ; the third symbol is like another
@counted:
        lda #0
        cpx #RESULT_TRIPLE
        beq @graded
        lda Notch
        beq @graded
        inx
@graded:
        sta Notched
        cpx #RESULT_TRIPLE
        beq Pay

        lda Luck                ; no triple, so the gauge rises
        clc
        adc LuckGain
        bcs @full
        cmp #FULL_LUCK
        bcc @store
@full:  lda #FULL_LUCK
@store: sta Luck
        ; falls through

; In: X = the result.
Pay:
        stx Result
        lda ResultSounds,x
        sta SoundEffect
        lda #RESULT_FRAMES
        sta ResultTimer
        lda #STAGE_STILL
        sta SpinStage
        lda Prizes,x
        sta Prize
        clc
        adc Score
        sta Score
        bcc @done
        inc Score+1
@done:  rts

; Call ten times a second. Leak is in tenths a second, or hundredths a call.
LeakLuck:
        lda Luck
        cmp #FULL_LUCK
        bcs @done               ; a full gauge holds
        lda LuckHundredths
        sec
        sbc Leak
        bcs @store
@borrow:
        dec Luck
        bmi @empty
        adc #100                ; carry is clear here, and set once we are above 0 again
        bcc @borrow
@store: sta LuckHundredths
@done:  rts
@empty: lda #0
        sta Luck
        beq @store              ; always taken
