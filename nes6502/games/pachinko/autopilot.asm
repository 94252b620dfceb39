; How the cartridge's own player aims. It has no power that a person lacks: all it does is
; put presses in Buttons.

USUAL_ERROR     = 2
USUAL_CASH_OUT  = 4
BEAT            = 24            ; frames from one pocket under the launcher to the next
WORST_ERROR     = BEAT / 2 - 1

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
