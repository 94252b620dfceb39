; How balls fall and bounce.
;
; The pins stand in a lattice, 16 pixels apart, with every other row shifted by 8. So no
; ball is ever compared with a list of pins: the low four bits of its x say how far it
; is from the nearest one.
;
; A ball meets each row once. After a bounce it looks only at the row below, and gravity
; does the rest, so no ball can come to rest.
;
; The game provides StraightSeconds, which is not 0 while balls miss every pin, and Drain,
; which removes ball X when it has come down to the line DRAIN.

ROW_SPACING     = 16
FIRST_ROW       = 52                            ; the y of the top pins' centres
UPPER_POCKETS   = FIRST_ROW + 5 * ROW_SPACING   ; these two rows have no pins
LOWER_POCKETS   = FIRST_ROW + 7 * ROW_SPACING
LAUNCH_Y        = 41
SHOWER_LEFT     = 56
SHOWER_WIDTH    = 144
LEFT_WALL       = 51            ; as far as a ball's centre can go
RIGHT_WALL      = 204
REACH           = 5             ; a ball's radius plus a pin's

; In 256ths of a pixel a frame, each frame.
GRAVITY         = 26
DRAG            = 4
TOP_SPEED       = 3             ; whole pixels: any faster could skip over a pin

; A bounce, by how far the ball is from the pin's centre, 0-4 pixels. A square hit hops
; high, and a graze hardly slows the ball. Most kicks are just short of the next pin's
; centre, so it sends the ball back: that is why aim survives five rows of pins.
TouchHeights:
        db 5, 5, 4, 3, 2
HopsLow:
        dl -180, -160, -110, -30, 110
HopsHigh:
        dh -180, -160, -110, -30, 110
Kicks:
        db 92, 82, 70, 56, 42
KICK_CHANCE     = %00011111     ; up to this much is added by chance
LIVELY_CHANCE   = 24            ; in 256 bounces, this many fly on past the next pin
LIVELY_KICK     = 70

MoveBalls:
        ldx BallCount
        bne @more
        rts

@ball:  lda BallFall,x
        cmp #TOP_SPEED
        beq @fall
        lda BallFallPart,x
        clc
        adc #GRAVITY
        sta BallFallPart,x
        bcc @fall
        inc BallFall,x
@fall:  lda BallYPart,x
        clc
        adc BallFallPart,x
        sta BallYPart,x
        lda BallY,x
        adc BallFall,x
        sta BallY,x
        cmp #DRAIN
        bcs @lost

        lda BallDrift,x
        sbc #DRAG - 1           ; carry is clear, which takes one more
        bcc @row                ; it has stopped drifting
        sta BallDrift,x
        jsr Drift

@row:   lda BallRow,x
        sec
        sbc BallY,x             ; its height over the next row
        bmi @near
        cmp #REACH + 1
        bcs @more
@near:  jsr MeetRow
@more:  dex
        bpl @ball
        rts
@lost:  jsr Drain
        jmp @more

; Moves a ball sideways, and turns it round at a wall. In: X = the ball.
Drift:
        lda BallSide,x
        bmi @left
        lda BallXPart,x
        clc
        adc BallDrift,x
        sta BallXPart,x
        bcc @done
        lda BallX,x
        cmp #RIGHT_WALL
        bcs @turn
        inc BallX,x
@done:  rts
@left:  lda BallXPart,x
        sec
        sbc BallDrift,x
        sta BallXPart,x
        bcs @done
        lda #LEFT_WALL
        cmp BallX,x
        bcs @turn
        dec BallX,x
        rts
@turn:  lda BallSide,x
        eor #$80
        sta BallSide,x
        rts

; In: X = the ball, A = its height over its row, REACH at most. Keeps X.
MeetRow:
        stx ThisBall
        sta Scratch+2
        lda BallRow,x
        cmp #UPPER_POCKETS
        beq @pockets
        cmp #LOWER_POCKETS
        beq @pockets
        bcs @done               ; only the drain is left
        ldy StraightSeconds
        bne PassRow
        ldy Scratch+2
        bmi PassRow             ; it went between two pins

        and #ROW_SPACING        ; 16 in the first row, 0 in the second, and so on
        lsr a
        eor #8
        adc BallX,x
        and #%00001111          ; now 0-7 is left of the nearest pin, and 8-15 right
        jsr MeasureFromEight
        cmp #REACH
        bcs @done
        tay
        lda TouchHeights,y
        cmp Scratch+2
        bcc @done               ; not down to it yet
        lda Kicks,y
        jmp Bounce
@pockets:
        jmp MeetPockets
@done:  rts

; In: X = the ball, A = its kick, Y = how squarely it hit, 0-4, Side = which way it goes.
Bounce:
        sta BallDrift,x
        lda BallRow,x
        sec
        sbc TouchHeights,y
        sta BallY,x             ; on the pin, not in it
        lda HopsLow,y
        sta BallFallPart,x
        lda HopsHigh,y
        sta BallFall,x
        lda Side
        sta BallSide,x
        ldx #BOARD_STREAM
        jsr RandomByte
        ldx ThisBall
        cmp #LIVELY_CHANCE
        and #KICK_CHANCE        ; AND leaves carry alone
        bcs @kick
        adc #LIVELY_KICK
@kick:  clc
        adc BallDrift,x
        sta BallDrift,x
        and #%00000001
        clc
        adc #SOUND_PIN          ; or the one after it
        jsr AskQuietly
        ; falls through

PassRow:
        lda BallRow,x
        clc
        adc #ROW_SPACING
        sta BallRow,x
        rts

; A pin's centre is the line between two pixels, so both of those are 0 away from it.
; In: A = a place, where 8 is the pixel just right of the centre.
; Out: A = the distance, and bit 7 of Side is set if it is to the left.
MeasureFromEight:
        sec
        sbc #8
; The same, where 0 is that pixel. N must match A.
Measure:
        sta Side
        bpl @right
        eor #$FF                ; -1 becomes 0, -2 becomes 1...
@right: rts

; The last ball takes this one's place, so the tables have no gaps. Balls are moved last
; to first, so that one has had its turn. In: X = the ball. Keeps X.
RemoveBall:
        dec BallCount
        ldy BallCount
TABLE = BallX
        rept BALL_TABLES
        lda TABLE,y
        sta TABLE,x
TABLE = TABLE + MOST_BALLS
        endr
        rts

; The fever's shower. One ball every eight frames, as a line shows only eight sprites.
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
        lda #SHOWER_WIDTH
        jsr RandomBelow
        clc
        adc #SHOWER_LEFT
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
        ifdef GOLD_BALLS
        sta BallGold,x
        endif
        rts
