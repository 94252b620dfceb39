; The cartridge's own player. It has no power that a person lacks: all it does is put buttons
; in Held. It dodges a bolt that it has seen, or else catches a ball that is about to land, or
; else lines up under the lowest invader and shoots.

USUAL_AIM_ERROR = 8
USUAL_REACTION  = 24
USUAL_CASH_OUT  = 5
WORST_AIM       = 31
BERTH           = BOLT_REACH + 4        ; the room that it gives a bolt
PRESSING        = DRAIN - 32            ; a higher bolt can wait
LANDING         = LOWER_POCKETS + ROW_SPACING   ; BallRow, once nothing is left to bounce off
CATCH_RANGE     = 24

Aim:
        lda #0
        sta Held
        ldx Phase
        bne @play
        lda #BUTTON_START
        sta Buttons
        rts

@play:  lda LauncherX
        jsr FindThreat
        bcs Dodge
        jsr ChooseBall
        bcs @walk
        jsr ChooseInvader
        bcc @done
        jsr MeasureGoal
        cmp #LAUNCHER_SPEED + 1
        bcs @walk
        jsr Fire
@walk:  jsr MeasureGoal
        cmp #LAUNCHER_SPEED
        bcc @done
        lda #LAUNCHER_SPEED
        ldy #BUTTON_RIGHT
        ldx Goal
        cpx LauncherX
        bcs @step
        lda #<-LAUNCHER_SPEED
        ldy #BUTTON_LEFT
@step:  clc
        adc LauncherX
        jsr FindThreat          ; it does not walk back under a bolt
        bcs @done
        tya
        ora Held
        sta Held
@done:  rts

; Out: A = how far the launcher is from Goal, or from the x in A.
MeasureGoal:
        lda Goal
MeasureFromLauncher:
        sec
        sbc LauncherX
        bcs @done
        eor #$FF
        adc #1
@done:  rts

; In: A = a place on the rail. Out: carry is set if a bolt that it has seen is making for it, and X
; is the bolt. Keeps Y.
FindThreat:
        sta Scratch
        ldx #MOST_BOLTS - 1
@bolt:  lda BoltY,x
        cmp #PRESSING
        bcc @next
        lda BoltAge,x
        cmp ReactionTime
        bcc @next
        lda Scratch
        sbc BoltAim,x
        jsr Measure
        cmp #BERTH
        bcs @next
        sec
        rts
@next:  dex
        bpl @bolt
        clc
        rts

; It runs the nearer way, unless a wall is there. In: X = the bolt.
Dodge:
        ldy #BUTTON_RIGHT
        lda BoltAim,x
        cmp #LAUNCHER_LEFT + BERTH
        bcc @run
        cmp #LAUNCHER_RIGHT - BERTH
        bcs @left
        cmp LauncherX
        bcc @run
@left:  ldy #BUTTON_LEFT
@run:   sty Held
        rts

; Out: carry is set if a ball is about to land near by, and Goal is under it.
ChooseBall:
        ldx BallCount
@ball:  dex
        bmi @none
        lda BallRow,x
        cmp #LANDING
        bcc @ball
        lda BallX,x
        sta Goal
        jsr MeasureFromLauncher
        cmp #CATCH_RANGE
        bcs @ball
        sec
        rts
@none:  clc
        rts

; Out: carry is set if any invader lives, and Goal is where to stand to hit the nearest of the
; lowest, give or take the error.
ChooseInvader:
        lda #$FF
        sta Distance
        ldx #ROWS * COLUMNS - 1
@one:   lda Invaders,x
        beq @next
        lda InvaderTops,x
        cmp Lowest
        bne @next
        jsr PlaceOf
        sta Scratch
        jsr MeasureFromLauncher
        cmp Distance
        bcs @next
        sta Distance
        lda Scratch
        sta Goal
@next:  dex
        bpl @one
        lda Distance
        cmp #$FF
        bcs @none

        jsr Lead
        bit Heading
        bpl @ahead
        eor #$FF
@ahead: clc
        adc PilotOffset
        clc
        adc Goal
        cmp #LAUNCHER_LEFT
        bcs @right
        lda #LAUNCHER_LEFT
@right: cmp #LAUNCHER_RIGHT
        bcc @goal
        lda #LAUNCHER_RIGHT
@goal:  sta Goal
        sec
        rts
@none:  clc
        rts

; Out: A = the pixels that the formation marches while a shot flies to its lowest row.
Lead:
        lda #MUZZLE - PITCH
        sec
        sbc FormationY
        sbc Lowest
        bcs @frames
        lda #0
@frames:
        lsr a                   ; over SHOT_SPEED, and doubled as MarchSpeed is in 128ths
        sta Scratch
        lda #0                  ; times MarchSpeed, keeping only the high byte
        ldx #8
@bit:   lsr Scratch
        bcc @shift
        clc
        adc MarchSpeed
@shift: ror a
        dex
        bne @bit
        rts

; It waits to see where one shot goes before it pays for another.
Fire:
        lda Reload
        bne @done
        lda FeverSeconds
        bne @fire
        ldx #MOST_SHOTS - 1
@shot:  lda FormationY
        clc
        adc Lowest
        cmp ShotY,x
        bcc @done               ; that one has yet to reach the lowest row
        dex
        bpl @shot
@fire:  lda #BUTTON_A
        sta Held
        lda AimError
        cmp #WORST_AIM
        bcc @throw
        lda #WORST_AIM
@throw: sta Scratch+2
        sec
        rol a                   ; twice the error, plus 1: left, true or right
        ldx #PILOT_STREAM
        jsr RandomBelow
        sec
        sbc Scratch+2
        sta PilotOffset
@done:  rts
