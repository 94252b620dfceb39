; When the autopilot plays, how it answers the offer, and the attract demo. The game provides
; Aim, which plays a frame before or during a wave.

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
        bcs @after
        jmp Aim
@after: bne @done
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
