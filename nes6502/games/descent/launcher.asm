; The launcher on the rail: its shots, which fly up past the pins, and its cup.

LAUNCHER_LEFT   = 56
LAUNCHER_RIGHT  = 200
LAUNCHER_SPEED  = 2
DRAIN           = 180           ; a ball is caught or lost on this line
CUP_REACH       = 9             ; from its centre, with a ball's radius
WIDE_CUP_REACH  = 17
CUP_PAYS        = 1

MUZZLE          = 174
CEILING         = 34
SHOT_SPEED      = 4
RELOAD_FRAMES   = 18
FEVER_RELOAD    = 7
TULIP_REACH     = 6

Steer:
        ldx LauncherX
        lda Held
        lsr a                   ; Right is bit 0, and Left bit 1
        bcc @left
        cpx #LAUNCHER_RIGHT
        bcs @left
        rept LAUNCHER_SPEED
        inx
        endr
@left:  lsr a
        bcc @done
        cpx #LAUNCHER_LEFT + 1
        bcc @done
        rept LAUNCHER_SPEED
        dex
        endr
@done:  stx LauncherX
        rts

; A shoots for as long as it is held.
RunLauncher:
        jsr Steer
        jsr MoveShots
        lda Reload
        beq @loaded
        dec Reload
        bne @done
@loaded:
        lda Held
        bpl @done
        lda Alive
        beq @done               ; it would only waste balls
        jsr FindFreeShot
        bmi @done
        ldy #FEVER_RELOAD
        lda FeverSeconds
        bne @shoot
        lda #1
        jsr TakeFromTray
        bcc @done
        ldy #RELOAD_FRAMES
@shoot: sty Reload
        lda #SOUND_DROP
        jsr AskQuietly
        ldy #0
        jsr AddShot
        lda CherrySeconds
        beq @done
        ldy #1
        jsr AddShot
        ldy #<-1
        jmp AddShot
@done:  rts

; Out: X = a free place among the shots, or N set if there is none.
FindFreeShot:
        ldx #MOST_SHOTS
@next:  dex
        bmi @done
        lda ShotY,x
        bne @next
@done:  rts

; In: Y = its drift.
AddShot:
        jsr FindFreeShot
        bmi @done
        tya
        sta ShotDrift,x
        lda LauncherX
        sta ShotX,x
        lda #MUZZLE
        sta ShotY,x
@done:  rts

MoveShots:
        ldx #MOST_SHOTS - 1
@shot:  lda ShotY,x
        beq @next
        stx ThisShot
        jsr MoveShot
        ldx ThisShot
        bcc @next
        lda #0
        sta ShotY,x
@next:  dex
        bpl @shot
        rts

; In: X = the shot, A = its y. Out: carry is set if it is spent.
MoveShot:
        sec
        sbc #SHOT_SPEED
        sta ShotY,x
        cmp #CEILING
        bcc @spent
        tay
        lda ShotX,x
        clc
        adc ShotDrift,x
        sta ShotX,x
        cmp #LEFT_WALL
        bcc @spent
        cmp #RIGHT_WALL + 1
        bcs @spent
        jsr BrushTulips
        jsr InvaderAt
        bcc @done
        jsr Break
        lda #0                  ; with bars it flies on
        cmp BarSeconds
@done:  rts
@spent: sec
        rts

; A shot through a shut tulip opens it. In: A and Y = the shot's x and y. Keeps both.
BrushTulips:
        cpy #UPPER_POCKETS
        bcc @done
        cpy #UPPER_POCKETS + SHOT_SPEED
        bcs @done
        pha
        ldx #LEFT_TULIP
        cmp #128
        bcc @measure
        ldx #RIGHT_TULIP
@measure:
        sec
        sbc PocketX,x
        jsr Measure
        cmp #TULIP_REACH
        bcs @missed
        lda PocketOpen,x
        bne @missed
        inc PocketOpen,x
        lda #SOUND_TULIP
        jsr AskPolitely
@missed:
        pla
@done:  rts

; A ball has come down to the rail. In: X = the ball. Keeps X.
Drain:
        lda BallX,x
        sec
        sbc LauncherX
        jsr Measure
        ldy StarSeconds
        bne @wide
        cmp #CUP_REACH
        bcs @lost
@wide:  cmp #WIDE_CUP_REACH
        bcs @lost
        lda #CUP_PAYS
        jsr Gild
        jsr AddToTray
        lda #SOUND_SIDE
        jsr AskPolitely
@lost:  jmp RemoveBall
