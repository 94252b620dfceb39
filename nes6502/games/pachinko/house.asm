; The House, which hits the tray more often with each wave.

WARNING_FRAMES  = 45

HitsInWave:
        db 1, 3, 8, 13, 17, 19

RunHouse:
        lda Warning
        beq @plan
        dec Warning
        bne @done
        jmp Hit

        ; As each second but the first begins, the chance of a hit in it is the hits
        ; left over the seconds left. That fits in every hit, at times nobody can tell.
@plan:  lda Sixtieths
        bne @done
        lda WaveSeconds
        beq @done
        ldx #WAVE_STREAM
        jsr RandomBelow
        cmp HitsLeft
        bcs @done
        dec HitsLeft
        lda #WARNING_FRAMES
        sta Warning
        lda #SOUND_WARNING
        jmp AskPolitely
@done:  rts
