; What the House shoots. A bolt comes from the lowest invader of a column. Most swerve
; to where the launcher stood as they left, or to where it will be if it keeps pace with the
; formation. Once it has kept to one spot for two seconds, they all make for it. So neither
; standing still nor following along is safe.

BOLT_SPEED      = 2
BOLT_REACH      = 8             ; from the launcher's centre
BOLT_CHANCE     = %00001111     ; up to this many frames are added to BoltGaps
AIM_BITS        = %00110000     ; of a throw: 0 falls straight, 1 is aimed, and the rest lead
AIMED           = %00010000
SPOT_REACH      = 16            ; a smaller step than this does not leave the spot

; Counts SpotFrames up to 128, where bit 7 says that the launcher is a sitting target.
WatchLauncher:
        lda Practice            ; which leaves time to stand and read
        bne ForgetSpot
        lda Spot
        jsr MeasureFromLauncher
        cmp #SPOT_REACH
        bcs ForgetSpot
        bit SpotFrames
        bmi @done
        inc SpotFrames
@done:  rts

ForgetSpot:
        lda LauncherX
        sta Spot
        lda #0
        sta SpotFrames
        rts

RunBolts:
        jsr WatchLauncher
        ldx #MOST_BOLTS - 1
@bolt:  lda BoltY,x
        beq @next
        inc BoltAge,x
        ldy BoltX,x
        tya
        cmp BoltAim,x
        beq @fall
        iny
        bcc @swerve
        dey
        dey
@swerve:
        tya
        sta BoltX,x
@fall:  lda BoltY,x
        clc
        adc #BOLT_SPEED
        sta BoltY,x
        cmp #DRAIN
        bcc @next
        lda #0
        sta BoltY,x
        lda BoltX,x
        sbc LauncherX           ; carry is still set
        jsr Measure
        cmp #BOLT_REACH
        bcc @struck
@next:  dex
        bpl @bolt

        lda Alive
        beq @done
        dec BoltTimer
        beq Shoot
@done:  rts

        ; The other bolts vanish, so that one mistake costs one hit.
@struck:
        lda #0
        ldx #MOST_BOLTS - 1
@clear: sta BoltY,x
        dex
        bpl @clear
        lda Shield
        bne @hit
        inc ThumpWanted
        lda #NOISE_CRASH
        jsr PlayNoise
        lda #MESSAGE_SPILT
        jsr Announce
@hit:   jmp Hit

; Of eight throws, five name a column and three mean the one over the launcher.
Shoot:
        inc BoltTimer           ; if it cannot shoot now, it tries again in a frame
        ldx #WAVE_STREAM
        jsr RandomByte
        sta Scratch+2
        rol a
        rol a
        rol a
        rol a
        and #%00000111
        cmp #COLUMNS
        bcc @column
        lda LauncherX
        sbc FormationX          ; carry is set
        clc
        adc #PITCH / 2
        jsr OverPitch
        cmp #COLUMNS
        bcs @done
@column:
        adc #(ROWS - 1) * COLUMNS
@climb: tax
        ldy Invaders,x
        bne @found
        sec
        sbc #COLUMNS
        bcs @climb
@done:  rts

@found: jsr PlaceOf
        sta Scratch
        ldx #MOST_BOLTS - 1
@free:  lda BoltY,x
        beq @shoot
        dex
        bpl @free
        rts
@shoot: sta BoltAge,x
        sty BoltY,x
        lda Scratch
        sta BoltX,x
        sta BoltAim,x
        lda #0
        bit SpotFrames
        bmi @aim
        lda Scratch+2
        and #AIM_BITS
        beq @aimed
        eor #AIMED
        beq @aim
        lda MarchSpeed          ; a quarter of it is the march of 32 frames
        lsr a
        lsr a
        bit Heading
        bpl @aim
        eor #$FF
@aim:   clc
        adc LauncherX
        sta BoltAim,x
@aimed: jsr WaveIndex
        lda Scratch+2
        and #BOLT_CHANCE
        clc
        adc BoltGaps,x
        sta BoltTimer
        lda #NOISE_TICK
        jmp PlayNoise
