; The flow of a run: play a wave, then cash out or let it ride.

STARTING_BALLS  = 60
WAVE_SECONDS    = 20
LAST_WAVE       = 6             ; after this one there is nothing left to ride for
FULL_TRAY       = 9999

PHASE_READY     = 0             ; the clock waits for the first ball
PHASE_WAVE      = 1
PHASE_CHOICE    = 2
PHASE_CASHED    = 3
PHASE_BUST      = 4

; In fifteenths of a second, as PhaseAge counts.
DEAF_AGE        = 10            ; a press meant for a ball must not make a choice
DEMO_OVER_AGE   = 45
BORED_AGE       = 150           ; with no press for this long, the demo starts

; What each wave pays at its end.
Bonuses:
        db 10, 20, 25, 30, 40, 50

; Reset comes here, with RAM cleared and the picture off.
Main:
        jsr InstallReels
        jsr StartSound
        jsr HideAllSprites
        lda #USUAL_ERROR
        sta TimingError
        lda #USUAL_CASH_OUT
        sta CashOutWave
        jsr NewRun
        jsr DrawEverything
        lda #SHOW_BACKGROUND | SHOW_SPRITES
        jsr PictureOn

; One turn of this loop is one frame. Vertical blank shows what the last turn worked out,
; and the thinking is done while the PPU paints it.
MainLoop:
        jsr WaitFrame
        jsr ShowFrame           ; vertical blank must last until this returns
        jsr TakeSoundRequest
        jsr PlaySound
        jsr FollowSeed
        jsr ReadPad
        jsr RunAutopilot
        jsr KeepTime
        jsr SweepLauncher
        jsr RunPhase
        jsr ListSprites
        lda Clock               ; thirty looks a second are enough for the background
        lsr a
        bcs MainLoop
        jsr QueueChanges
        jmp MainLoop

KeepTime:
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
        beq WaitForFirstBall
        cmp #PHASE_CHOICE
        bcc PlayWave
        ldx PhaseAge
        cpx #DEAF_AGE
        bcc @deaf
        cmp #PHASE_CHOICE
        bne @over
        bit Buttons             ; BIT copies A (bit 7) into N and B (bit 6) into V
        bvs @cash
        bpl @deaf
        jmp NextWave
@cash:  jmp CashOut
@over:  jmp WaitForNewRun
@deaf:  rts

WaitForFirstBall:
        lda Buttons
        bmi @go
        jmp ConsiderDemo
@go:    lda #PHASE_WAVE
        jsr SetPhase
        ; falls through

PlayWave:
        jsr RunTimers
        jsr RunHouse
        jsr RunLauncher
        jsr MoveBalls
        jsr RunSpins

        lda BallCount           ; nothing ends while anything is in play
        ora SpinStep
        ora FeverSeconds
        ora Warning
        bne @done
        lda Tray
        ora Tray+1
        beq @dry
        lda WaveSeconds
        beq EndWave
@done:  rts
@dry:   lda Banked
        bne @done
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
        lda HitsInWave,x        ; the player sees what riding on would cost
        sta HitsLeft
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
        lda HitsInWave
        sta HitsLeft
        jsr SeedStreams
        jsr NextWave
        lda #PHASE_READY
        jmp SetPhase

NextWave:
        inc Wave
        lda #WAVE_SECONDS
        ldx #WaveSeconds - Seconds
        jsr StartTimer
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

; In: A = balls. Keeps X and Y.
AddToTray:
        clc
        adc Tray
        sta Tray
        bcc @limit
        inc Tray+1
@limit: cmp #<FULL_TRAY
        lda Tray+1
        sbc #>FULL_TRAY
        bcc @done
        lda #<FULL_TRAY
        sta Tray
        lda #>FULL_TRAY
        sta Tray+1
@done:  rts

; In: A = balls. Out: carry is clear if there were too few, and the tray is now dry.
TakeFromTray:
        eor #$FF                ; adding the opposite, plus 1, subtracts
        sec
        adc Tray
        sta Tray
        lda Tray+1
        sbc #0
        bcs @high
        lda #0
        sta Tray
@high:  sta Tray+1
        rts
