; The flow of a run: play a wave, then cash out or let it ride. The game provides:
;   LAST_WAVE, Bonuses  what each wave pays at its end
;   WaitForFirstBall    a frame before the first wave
;   PlayWave            a frame of a wave, which may go on to EndWave or Bust
;   PlanWave            called with X = the waves played, before the player chooses
;   StartWave           called with Wave set

PHASE_READY     = 0             ; the clock waits for the first ball
PHASE_WAVE      = 1
PHASE_CHOICE    = 2
PHASE_CASHED    = 3
PHASE_BUST      = 4

; In fifteenths of a second, as PhaseAge counts.
DEAF_AGE        = 10            ; a press meant for a ball must not make a choice
READING_AGE     = 30            ; nor may A, until there has been time to read the offer
DEMO_OVER_AGE   = 45
BORED_AGE       = 150           ; with no press for this long, the demo starts

KeepTime:
        jsr TurnTips
        lda NewsTimer
        beq @clock
        dec NewsTimer
@clock: inc Clock
        lda Clock
        and #%00000011
        bne @done
        inc PhaseAge
        bne @done
        dec PhaseAge            ; it stays at 255
@done:  rts

RunPhase:
        lda Phase
        beq @ready
        cmp #PHASE_CHOICE
        bcc @wave
        ldx PhaseAge
        cpx #DEAF_AGE
        bcc @deaf
        cmp #PHASE_CHOICE
        bne @over
        bit Buttons             ; BIT copies A (bit 7) into N and B (bit 6) into V
        bvs @cash
        bpl @deaf
        cpx #READING_AGE
        bcc @deaf
        jmp NextWave
@ready: jmp WaitForFirstBall
@wave:  jmp PlayWave
@cash:  jmp CashOut
@over:  jmp WaitForNewRun
@deaf:  rts

Bust:
        lda #SOUND_BUST
        sta SoundEffect
        lda #PHASE_BUST
        ; falls through

; In: A = the new phase.
SetPhase:
        sta Phase
        lda #0
        sta PhaseAge
        rts

EndWave:
        lda Bonus
        jsr AddToTray
        lda #MESSAGE_CLEARED
        jsr Announce
        ldx Wave
        cpx #LAST_WAVE
        bcs CashOut
        lda Bonuses,x
        sta Bonus
        jsr PlanWave
        lda #SOUND_CLEARED
        sta SoundEffect
        lda #PHASE_CHOICE
        bne SetPhase            ; always taken

CashOut:
        lda Tray
        sta Score
        cmp Best                ; a 16-bit comparison: CMP the low bytes, SBC the high
        lda Tray+1
        sta Score+1
        sbc Best+1
        bcc @sound
        lda Demo
        bne @sound
        lda Score
        sta Best
        lda Score+1
        sta Best+1
@sound: lda #SOUND_CASH_OUT
        sta SoundEffect
        lda #PHASE_CASHED
        bne SetPhase            ; always taken

; Start plays a new seed, and Select the same one again.
WaitForNewRun:
        lda Buttons
        and #BUTTON_SELECT
        bne NewRun
        lda Buttons
        and #BUTTON_START
        bne @new
        jmp ConsiderDemo
@new:   jsr ChangeSeed
        ; falls through

NewRun:
        lda #0
        ldx #RunEnd - RunStart - 1
@clear: sta RunStart,x
        dex
        bpl @clear
        sta ReelState
        sta ReelState+1
        sta ReelState+2
        lda #STARTING_BALLS
        sta Tray
        lda Bonuses
        sta Bonus
        ldx #0
        jsr PlanWave
        jsr SeedStreams
        jsr NextWave
        lda #PHASE_READY
        jmp SetPhase

NextWave:
        inc Wave
        jsr StartWave
        lda #PHASE_WAVE
        jmp SetPhase

; The console has no clock to ask, but nobody presses Start on the same frame twice.
ChangeSeed:
        ldx #BOARD_STREAM
        ldy #3
@byte:  jsr RandomByte
        eor Clock
        sta Seed,y
        dey
        bpl @byte
        rts

; In: X = the timer, A = seconds.
StartTimer:
        sta Seconds,x
        lda #0
        sta Sixtieths,x
        rts

RunTimers:
        ldx #TIMER_COUNT - 1
@timer: lda Seconds,x
        beq @next
        inc Sixtieths,x
        lda Sixtieths,x
        cmp #60
        bcc @next
        lda #0
        sta Sixtieths,x
        dec Seconds,x
@next:  dex
        bpl @timer
        rts
