; The three rows. Each is a loop of four slices of 128 pixels.

ROW_SPINNING    = 1
ROW_RUNNING_ON  = 2             ; after the press, for a time that the player cannot know
ROW_SLOWING     = 3
ROW_ROLLING     = 4             ; on to the next slice
ROW_STOPPED     = 5

BRAKING         = 2             ; sixteenths of a pixel lost on each frame
ROLLING_SPEED   = 4 * 16        ; it slows until it is below this
SLICE_HIGH      = 8             ; a slice is this much of RowHigh
BACKWARD_ROW    = 1             ; it turns the opposite way

Speeds:         db 7 * 16, 7 * 16, 7 * 16 + 15

; A row runs on for its least delay, plus some of Random's bits. The first row's 16 delays cover
; 105 pixels, which fit in a slice. The third's 64 cover the whole loop.
LeastDelays:    db 32, 32, 64
DelayBits:      db 15, 31, 63

; Sets every row going from where it stands.
StartRows:
        ldx #ROWS - 1
@row:   lda Speeds,x
        sta RowSpeed,x
        lda #ROW_SPINNING
        sta RowState,x
        dex
        bpl @row
        lda #0
        sta Presses
        rts

; A new press of A stops the topmost row that still spins.
CheckPress:
        ldx Presses
        cpx #ROWS
        bcs @done
        bit Buttons             ; A is bit 7, which BIT copies into N
        bpl @done
        inc Presses
        stx LastRow
        lda Random
        and DelayBits,x
        clc
        adc LeastDelays,x
        sta RowDelay,x
        lda #ROW_RUNNING_ON
        sta RowState,x
        lda #SOUND_PRESS
        sta SoundEffect
@done:  rts

; Call once a frame. No two values of Random lead to the same one, so every delay stays as likely.
StirRandom:
        lda Noise               ; a shift register that goes through all 255 values but 0
        asl a
        bcc @shifted
        eor #$1D
@shifted:
        sta Noise
        lda Random
        asl a
        asl a
        sec
        adc Random              ; five times itself, plus one
        rept 3
        cmp #$80
        rol a                   ; turned left, which brings the well-stirred bits down
        endr
        eor Noise
        sta Random
        rts

; Gives a row its frame. In: X = the row.
MoveRow:
        ldy RowState,x
        cpy #ROW_STOPPED
        beq @done
        lda RowHigh,x
        sta Scratch
        lda RowLow,x
        clc
        adc RowSpeed,x
        sta RowLow,x
        lda Scratch
        adc #0
        and #4 * SLICE_HIGH - 1
        sta RowHigh,x
        cpy #ROW_RUNNING_ON
        beq @run_on
        cpy #ROW_SLOWING
        beq @slow
        cpy #ROW_ROLLING
        beq @roll
@done:  rts

@run_on:
        dec RowDelay,x
        beq @next_state
        rts

@slow:  lda RowSpeed,x
        sec
        sbc #BRAKING
        sta RowSpeed,x
        cmp #ROLLING_SPEED
        bcs @done
@next_state:
        inc RowState,x
        rts

@roll:  eor Scratch             ; has it come to another slice?
        cmp #SLICE_HIGH
        bcc @done
        lda #0
        sta RowLow,x
        lda RowHigh,x
        and #3 * SLICE_HIGH
        sta RowHigh,x
        lsr a
        lsr a
        lsr a
        cpx #BACKWARD_ROW
        bne @stop
        eor #$FF                ; it meets the slices in the other order
        adc #0                  ; CPX left carry set
        and #3
@stop:  sta RowStop,x
        lda #SOUND_LOCK
        sta SoundEffect
        bne @next_state         ; always taken
