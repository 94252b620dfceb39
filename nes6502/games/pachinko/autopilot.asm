; The cartridge's own player, and the attract demo. It has no power that a person lacks:
; all it does is put presses in Buttons.

USUAL_ERROR     = 2
USUAL_CASH_OUT  = 4
BEAT            = 24            ; frames from one pocket under the launcher to the next
WORST_ERROR     = BEAT / 2 - 1
DEMO_THINK_AGE  = 30            ; the demo lets its audience read the choice

RunAutopilot:
        lda Demo
        beq @switch
        lda Buttons
        beq @play
        jmp EndDemo
@switch:
        lda Autopilot
        beq @done
@play:  ldx Phase
        cpx #PHASE_CHOICE
        bcc Aim
        bne @done
        lda Demo
        beq @choose
        lda PhaseAge
        cmp #DEMO_THINK_AGE
        bcc @done
@choose:
        lda #BUTTON_A
        ldx Wave
        cpx CashOutWave
        bcc @press
        lda #BUTTON_B
@press: sta Buttons
@done:  rts

; Half a beat before each pocket, it plans a press: on time, give or take its error.
Aim:
        lda Sweep
        sec
@beat:  sbc #BEAT               ; is Sweep a multiple of BEAT?
        bcc @wait
        bne @beat
        beq @plan               ; always taken
@wait:  lda Sweep
        bne @count
@plan:  lda TimingError
        cmp #WORST_ERROR
        bcc @throw
        lda #WORST_ERROR
@throw: sta Scratch+2
        sec
        rol a                   ; twice the error, plus 1: early, on time or late
        ldx #PILOT_STREAM
        jsr RandomBelow
        clc
        adc #BEAT / 2
        sec
        sbc Scratch+2
        sta PilotWait

@count: ldx #0
        lda PilotWait
        beq @press
        dec PilotWait
        bne @press
        ldx #BUTTON_A
@press: stx Buttons
        rts

; Called on each frame in which the game waits for a player.
ConsiderDemo:
        lda Autopilot
        bne @done
        ldx PhaseAge
        lda Demo
        bne @showing
        cpx #BORED_AGE
        bcc @done
        lda Phase
        beq SwitchDemo          ; this seed has not been played yet, so it is kept
        jsr ChangeSeed
        jmp SwitchDemo
@showing:
        cpx #DEMO_OVER_AGE
        bcs EndDemo
@done:  rts

EndDemo:
        lda #0
        sta Buttons
        ; falls through

; The demo plays the seed with a byte flipped, so it gives away none of the real spins.
SwitchDemo:
        lda Demo
        eor #1
        sta Demo
        lda Seed
        eor #$FF
        sta Seed
        jmp NewRun
