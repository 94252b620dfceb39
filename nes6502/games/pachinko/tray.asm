; The tray, which holds the only currency, and what the House does to it.

STARTING_BALLS  = 60
FULL_TRAY       = 9999
SPILT_BALLS     = 12
SPILL_FRAMES    = 32

; In: A = balls. Keeps X and Y.
AddToTray:
        clc
        adc Tray
        sta Tray
        bcc @limit
        inc Tray+1
@limit: cmp #<FULL_TRAY
        lda Tray+1
        sbc #>FULL_TRAY
        bcc @done
        lda #<FULL_TRAY
        sta Tray
        lda #>FULL_TRAY
        sta Tray+1
@done:  rts

; In: A = balls. Out: carry is clear if there were too few, and the tray is now dry.
TakeFromTray:
        eor #$FF                ; adding the opposite, plus 1, subtracts
        sec
        adc Tray
        sta Tray
        lda Tray+1
        sbc #0
        bcs @high
        lda #0
        sta Tray
@high:  sta Tray+1
        rts

; The House has hit the player.
Hit:
        lda Shield
        bne @stopped
        lda #SPILT_BALLS
        jsr TakeFromTray
        lda #SPILL_FRAMES
        sta Spill
        lda #SOUND_HIT
        jmp AskPolitely
@stopped:
        lda #0
        sta Shield
        lda #SOUND_BELL
        sta SoundEffect
        lda #MESSAGE_SAVED
        jmp Announce
