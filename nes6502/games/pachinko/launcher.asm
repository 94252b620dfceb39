; The launcher, which sweeps to and fro over the pins.
;
; It passes over a tulip or the start pocket every 24 frames, so good play has a beat.

SWEEP_FRAMES    = 144           ; there and back, at two pixels a frame
LAUNCHER_LEFT   = 56
RELOAD_FRAMES   = 20            ; so hammering A drops few more balls than the beat
CHERRY_DRIFT    = 150           ; sends the two extra balls to either side

SweepLauncher:
        ldx Sweep
        inx
        cpx #SWEEP_FRAMES
        bcc @keep
        ldx #0
@keep:  stx Sweep
        txa
        cmp #SWEEP_FRAMES / 2
        bcc @place
        lda #SWEEP_FRAMES       ; on the way back
        sbc Sweep
@place: asl a
        adc #LAUNCHER_LEFT
        sta LauncherX
        rts

RunLauncher:
        jsr RunShower
        lda Reload
        beq @loaded
        dec Reload
        bne @done
@loaded:
        lda Buttons
        bpl @done               ; A is bit 7
        lda BallCount
        cmp #MOST_BALLS - 2
        bcs @done               ; no room for three more
        lda FeverSeconds
        bne @drop               ; free
        lda WaveSeconds
        beq @done
        lda #1
        jsr TakeFromTray
        bcc @done
@drop:  lda #RELOAD_FRAMES
        sta Reload
        lda #SOUND_DROP
        jsr AskQuietly
        lda LauncherX
        jsr AddBall
        lda CherrySeconds
        beq @done
        lda #$00
        jsr @extra
        lda #$80
@extra: sta Side
        lda LauncherX
        jsr AddBall
        lda Side
        sta BallSide,x
        lda #CHERRY_DRIFT
        sta BallDrift,x
@done:  rts
