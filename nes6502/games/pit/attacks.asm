; What a spin shows is the attack.

ATTACK_NONE     = 0
ATTACK_JAM      = 1
ATTACK_SINGLE   = 2
ATTACK_STARS    = 3             ; for a pair, and the next for a triple
ATTACK_DIAMONDS = 5
ATTACK_SKULLS   = 7

; A wave reaches 130 pixels or 185 in REELS, whose field is wider than this screen.
SCALE_16THS     = 7

; By attack. The amount is of shots, of pixels that a wave reaches, or of frames of fright.
Amounts:
        db 0, 0, 3,   8, 12,  130 * SCALE_16THS / 16, 185 * SCALE_16THS / 16,  30, 180
Damages:
        db 0, 0, 10,  18, 24,  25, 40,  6, 40

SHOT_SPEED      = 4
WAVE_SPEED      = 2

; A spin has its result.
Unleash:
        ldx Result
        cpx #RESULT_PAIR
        bcc @chosen             ; RESULT_JAM and RESULT_SINGLE are those attacks too
        lda Drawn+1             ; the symbol that came twice, or else the first
        cmp Drawn+2
        beq @symbol
        lda Drawn
@symbol:
        asl a
        cpx #RESULT_TRIPLE
        adc #ATTACK_STARS       ; carry adds 1 for a triple or a jackpot
        cpx #RESULT_TRIPLE
        tax
        bcc @chosen
        lda #QUAKE_FRAMES
        sta Quake
        inc ThumpWanted
@chosen:
        stx Attack
        cpx #ATTACK_SKULLS
        bcs @skulls
        cpx #ATTACK_DIAMONDS
        bcs @diamonds
        cpx #ATTACK_SINGLE
        bcc @done
        lda Amounts,x
        sta ShotsLeft
        lda Damages,x
        sta ShotDamage
@done:  rts

@diamonds:
        lda Amounts,x
        sta WaveReach
        lda Damages,x
        sta WaveDamage
        lda PlayerX
        sta WaveX
        lda PlayerY
        sta WaveY
        lda #WAVE_SPEED
        sta WaveRadius
        lda #0
        ldx #MOST_FOES - 1
@dry:   sta FoeWashed,x
        dex
        bpl @dry
        lda #NOISE_SWOOSH
        jmp PlayNoise

        ; Skulls hurt every foe, wherever it is, and put the rest to flight.
@skulls:
        lda Amounts,x
        jsr Frighten
        ldy Damages,x
        ldx #MOST_FOES - 1
@curse: tya
        jsr Wound
        dex
        bpl @curse
        rts

RunAttacks:
        jsr SpreadWave
        jsr MoveShots
        lda ShotsLeft
        beq @done
        lda Frames              ; a volley leaves a shot at a time
        lsr a
        bcc Shoot
@done:  rts

; A shot makes for the nearest foe that those before it will not kill.
Shoot:
        jsr MeasureFromPlayer
        dec ShotsLeft
        ldy ShotsLeft           ; with no such foe, it flies to a place of its own
        lda #$FF
        sta Least
        ldx #MOST_FOES - 1
@foe:   lda FoeKind,x
        beq @next
        lda FoeDue,x
        beq @next
        jsr DistanceTo
        cmp Least
        bcs @next
        sta Least
        txa
        tay
@next:  dex
        bpl @foe
        lda FoeDue,y
        sec
        sbc ShotDamage
        bcs @due
        lda #0
@due:   sta FoeDue,y
        ldx ShotsLeft
        tya
        sta ShotTarget,x
        lda PlayerX
        sta ShotX,x
        lda PlayerY
        sta ShotY,x
        lda #NOISE_TICK
        jmp PlayNoise

MoveShots:
        ldy #MOST_SHOTS - 1
@shot:  lda ShotX,y
        beq @next
        ldx ShotTarget,y
        sta Scratch
        lda FoeX,x
        jsr Approach
        sta ShotX,y
        lda ShotY,y
        sta Scratch
        lda FoeY,x
        jsr Approach
        sta ShotY,y
        cmp FoeY,x
        bne @next
        lda ShotX,y
        cmp FoeX,x
        bne @next
        lda #0
        sta ShotX,y
        lda ShotDamage
        jsr Wound
@next:  dey
        bpl @shot
        rts

; In: Scratch = where a shot is, A = where its foe is. Out: A = where the shot is next.
Approach:
        sec
        sbc Scratch
        bcc @back
        cmp #SHOT_SPEED
        bcc @step
        lda #SHOT_SPEED
        bne @step               ; always taken
@back:  cmp #<-SHOT_SPEED
        bcs @step
        lda #<-SHOT_SPEED
@step:  clc
        adc Scratch
        rts

SpreadWave:
        lda WaveRadius
        beq @done
        cmp WaveReach
        bcs @spent
        adc #WAVE_SPEED
        sta WaveRadius
        lda WaveX
        sta FromX
        lda WaveY
        sta FromY
        ldx #MOST_FOES - 1
@foe:   lda FoeWashed,x
        bne @next
        lda FoeKind,x
        beq @next
        jsr DistanceTo
        cmp WaveRadius
        beq @strike
        bcs @next
@strike:
        inc FoeWashed,x
        lda WaveDamage
        jsr Wound
@next:  dex
        bpl @foe
@done:  rts
@spent: lda #0
        sta WaveRadius
        rts
