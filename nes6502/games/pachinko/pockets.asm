; The six pockets: two tulips and the start pocket above, and below them two side
; pockets and the gold one, which has a lid on except in a fever.
;
; The game provides WideSeconds, which is not 0 while mouths are wider, and PayPocket, which
; is given A = what pocket Y pays for ball X, and keeps X and Y.

LEFT_TULIP      = 0
START_POCKET    = 1
RIGHT_TULIP     = 2
LEFT_SIDE       = 3
GOLD_POCKET     = 4
RIGHT_SIDE      = 5

MOST_BANKED     = 4
OPEN_TULIP      = 5             ; pixels that a mouth gains on each side
STAR_WIDENING   = 3
RIM             = 5             ; a ball that misses by less than this bounces off
RIM_KICK        = 120
SINK            = 4             ; how far into a pocket a ball goes before it counts
GLOW_FRAMES     = 32

PocketX:
        db 80, 128, 176, 64, 128, 192
PocketY:
        db UPPER_POCKETS, UPPER_POCKETS, UPPER_POCKETS
        db LOWER_POCKETS, LOWER_POCKETS, LOWER_POCKETS
PocketMouths:                   ; from the centre to either lip
        db 2, 3, 2, 3, 7, 3
PocketPays:
        db 5, 3, 5, 2, 10, 2
PocketSounds:
        db SOUND_TULIP, SOUND_START, SOUND_TULIP, SOUND_SIDE, SOUND_GOLD, SOUND_SIDE

; A ball has come down to a row of pockets.
; In: X and ThisBall = the ball, Scratch+2 = its height over the row. Keeps X.
MeetPockets:
        ldy #LEFT_TULIP
        lda BallRow,x
        cmp #UPPER_POCKETS
        beq @nearest
        ldy #LEFT_SIDE
@nearest:
        lda BallX,x             ; the board's left, middle or right
        cmp #128 - 24
        bcc @measure
        iny
        cmp #128 + 24
        bcc @measure
        iny
@measure:
        sec
        sbc PocketX,y
        jsr Measure
        sta Distance
        jsr MouthOf
        cmp Distance
        beq @missed
        bcc @missed

        lda #0                  ; it is in the mouth, and drops straight down
        sta BallDrift,x
        lda Scratch+2
        clc
        adc #SINK
        bmi Catch
        rts

@missed:
        clc
        adc #RIM - 1
        cmp Distance
        bcc @clear
        ldy #1
        lda #RIM_KICK
        jmp Bounce
@clear: jmp PassRow

; In: Y = a pocket. Out: A = how far its mouth reaches on each side. Keeps X and Y.
MouthOf:
        cpy #GOLD_POCKET
        bne @open
        lda FeverSeconds
        beq @done               ; the lid is on
@open:  lda PocketOpen,y
        beq @stars
        lda #OPEN_TULIP
@stars: clc
        adc PocketMouths,y
        sta Scratch
        lda WideSeconds
        beq @sum
        lda #STAR_WIDENING
@sum:   adc Scratch
@done:  rts

; In: X = the ball, Y = the pocket that has it. Keeps X.
Catch:
        lda PocketPays,y
        jsr PayPocket
        lda #GLOW_FRAMES
        sta PocketGlow,y
        lda PocketSounds,y
        jsr AskPolitely
        cpy #LEFT_SIDE
        bcs @done
        cpy #START_POCKET
        beq @bank
        lda PocketOpen,y        ; a tulip opens on one catch and shuts on the next
        eor #1
        sta PocketOpen,y
@done:  jmp RemoveBall
@bank:  lda Banked
        cmp #MOST_BANKED
        bcs @done
        inc Banked
        bcc @done               ; always taken
