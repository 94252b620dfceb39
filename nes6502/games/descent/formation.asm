; The House: rows of chips, dice and cards that march to and fro, and a step down at each wall.
;
; They stand in a lattice, like the pins. So a shot is never compared with a list of them:
; its distance from the formation's corner says which one it could be touching.

INVADER_NONE    = 0
INVADER_CHIP    = 1
INVADER_DIE     = 2
INVADER_CARD    = 3
INVADER_GOLD    = 4

PITCH           = 16            ; pixels from one to the next, across and down
HALF_WIDTH      = 4             ; of an invader and a shot together
STEP_DOWN       = 8
RAIL            = 176           ; the House wins with its feet on this line
DANGER          = RAIL - 24
HASTE           = 2             ; what each that breaks adds to MarchSpeed
BURST_FRAMES    = 12

; Of 256 invaders, those under each number are of that kind, and the rest are chips.
GOLD_BELOW      = 6
DICE_BELOW      = 70
CARDS_BELOW     = 160

BassLine:
        db NOTE_G+OCTAVE_3, NOTE_F+OCTAVE_3, NOTE_D_SHARP+OCTAVE_3, NOTE_D+OCTAVE_3

InvaderLefts:
        rept ROWS
        db 0, PITCH, 2 * PITCH, 3 * PITCH, 4 * PITCH
        endr
InvaderTops:
        dsb COLUMNS, 0
        dsb COLUMNS, PITCH
        dsb COLUMNS, 2 * PITCH
        dsb COLUMNS, 3 * PITCH
RowStarts:
        db 0, COLUMNS, 2 * COLUMNS, 3 * COLUMNS

; Deals this wave's formation. Nothing else uses its stream.
FormUp:
        jsr WaveIndex
        lda StartingHeights,x
        sta FormationY
        lda #128 - (COLUMNS - 1) * PITCH / 2
        sta FormationX
        lda #0
        sta FormationXPart
        sta Heading
        sta StepTimer
        ldy #ROWS * COLUMNS - 1
@deal:  ldx #FORMATION_STREAM
        jsr RandomByte
        ldx #INVADER_GOLD
        cmp #GOLD_BELOW
        bcc @dealt
        ldx #INVADER_DIE
        cmp #DICE_BELOW
        bcc @dealt
        ldx #INVADER_CARD
        cmp #CARDS_BELOW
        bcc @dealt
        ldx #INVADER_CHIP
@dealt: txa
        sta Invaders,y
        dey
        bpl @deal
        ; falls through

; Counts those that live, finds their edges, and sets their speed.
Muster:
        lda #$FF
        sta Leftmost
        ldy #0
        sty Rightmost
        sty Lowest
        ldx #0
@one:   lda Invaders,x
        beq @next
        iny
        lda InvaderTops,x
        sta Lowest
        lda InvaderLefts,x
        cmp Leftmost
        bcs @right
        sta Leftmost
@right: cmp Rightmost
        bcc @next
        sta Rightmost
@next:  inx
        cpx #ROWS * COLUMNS
        bne @one
        sty Alive

        jsr WaveIndex
        lda MarchSpeeds,x
@haste: cpy #ROWS * COLUMNS
        beq @speed
        adc #HASTE              ; carry is clear
        iny
        bne @haste              ; always taken
@speed: sta MarchSpeed
        rts

March:
        jsr Muster
        lda #0
        sta Warning
        lda Alive
        beq @done
        jsr Shuffle
        jsr Shuffle
        lda FormationY
        clc
        adc Lowest
        cmp #DANGER - PITCH
        rol Warning
        cmp #RAIL - PITCH
        bcc @done
        inc Landed
@done:  rts

; Half a frame's march: a pixel at most, or a turn at the wall.
Shuffle:
        lda FormationXPart
        clc
        adc MarchSpeed
        sta FormationXPart
        bcs @pixel
        rts
@pixel: inc StepTimer
        lda StepTimer
        and #%00000111          ; a step is eight pixels
        bne @move
        inc Step
        lda Step
        and #%00000011
        tax
        lda BassLine,x
        jsr PlayBass
@move:  lda FormationX
        bit Heading
        bmi @left
        clc
        adc Rightmost
        cmp #RIGHT_WALL - 1
        bcs @turn
        inc FormationX
        rts
@left:  clc
        adc Leftmost
        cmp #LEFT_WALL + 2
        bcc @turn
        dec FormationX
        rts
@turn:  lda Heading
        eor #$80
        sta Heading
        lda FormationY
        clc
        adc #STEP_DOWN
        sta FormationY
        rts

; In: A = an x, Y = a y. Out: carry is set if an invader is there, and X is which.
InvaderAt:
        sec
        sbc FormationX
        clc
        adc #HALF_WIDTH
        cmp #COLUMNS * PITCH
        bcs @none
        tax
        and #PITCH - 1
        cmp #2 * HALF_WIDTH + 1
        bcs @none               ; between two columns
        txa
        jsr OverPitch
        sta Scratch
        tya
        sec
        sbc FormationY
        cmp #ROWS * PITCH
        bcs @none
        jsr OverPitch
        tax
        lda RowStarts,x
        clc
        adc Scratch
        tax
        lda Invaders,x
        cmp #INVADER_CHIP
        rts
@none:  clc
        rts

OverPitch:
        lsr a
        lsr a
        lsr a
        lsr a
        rts

; In: X = an invader. Out: A = the x of its centre, Y = the y of its centre. Keeps X.
PlaceOf:
        lda FormationY
        clc
        adc InvaderTops,x
        adc #PITCH / 2
        tay
        lda FormationX
        clc
        adc InvaderLefts,x
        rts

; An invader breaks, and drops what it held. In: X = which.
Break:
        lda Invaders,x
        sta ThisInvader
        lda #INVADER_NONE
        sta Invaders,x
        dec Alive
        jsr PlaceOf
        sta BurstX
        sty BurstY
        lda #BURST_FRAMES
        sta BurstTimer
        lda #NOISE_CRACK
        jsr PlayNoise

        lda ThisInvader
        cmp #INVADER_DIE
        bne DropBall
        jsr DropBall            ; a die's two go opposite ways
        lda Side
        eor #$80
        jmp DropTowards

DropBall:
        ldx #BOARD_STREAM
        jsr RandomByte
; In: A = bit 7 for the side, and a drift in the rest.
DropTowards:
        sta Side
        lda BallCount
        cmp #MOST_BALLS
        bcs @full
        lda BurstX
        jsr AddBall
        lda Side
        sta BallSide,x
        and #%01111111
        sta BallDrift,x
        lda ThisInvader
        cmp #INVADER_GOLD
        rol BallGold,x
        lda BurstY
        sta BallY,x
@row:   cmp BallRow,x           ; its first row is the first below it
        bcc @done
        jsr PassRow
        lda BurstY
        bne @row                ; always taken
@done:  rts
@full:  lda #1                  ; the board has no room, so the tray gets it
        jmp AddToTray
