; The launcher, which sweeps to and fro over the pins, and the fever's shower.
;
; It passes over a tulip or the start pocket every 24 frames, so good play has a beat.

SWEEP_FRAMES    = 144           ; there and back, at two pixels a frame
LAUNCHER_LEFT   = 56
LAUNCH_Y        = 41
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

; One ball every eight frames: the PPU can show only eight sprites on a line.
RunShower:
        lda ShowerLeft
        beq @done
        lda Clock
        and #%00000111
        bne @done
        lda BallCount
        cmp #MOST_BALLS
        bcs @done
        dec ShowerLeft
        ldx #BOARD_STREAM
        lda #SWEEP_FRAMES
        jsr RandomBelow
        clc
        adc #LAUNCHER_LEFT
        jmp AddBall
@done:  rts

; Puts a ball at the top of the board, at rest. In: A = its x. Out: X = the ball.
AddBall:
        ldx BallCount
        inc BallCount
        sta BallX,x
        lda #LAUNCH_Y
        sta BallY,x
        lda #FIRST_ROW
        sta BallRow,x
        lda #0
        sta BallXPart,x
        sta BallYPart,x
        sta BallFall,x
        sta BallFallPart,x
        sta BallDrift,x
        rts
