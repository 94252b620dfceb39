; The first pad.

BUTTON_A        = %10000000
BUTTON_B        = %01000000
BUTTON_SELECT   = %00100000
BUTTON_START    = %00010000
BUTTON_UP       = %00001000
BUTTON_DOWN     = %00000100
BUTTON_LEFT     = %00000010
BUTTON_RIGHT    = %00000001

; Fills ButtonsHeld and Buttons. Call it once a frame. Changes A and X.
ReadPad:
        ldx ButtonsHeld         ; remember the last frame's buttons
        lda #1
        sta JOY1                ; 1 then 0: the pad takes a snapshot of its buttons
        sta ButtonsHeld         ; this lone 1 falls out into carry after eight shifts
        lsr a
        sta JOY1
@next:  lda JOY1                ; each read gives one button in bit 0, A first
        lsr a                   ; bit 0 -> carry
        rol ButtonsHeld         ; carry -> bit 0
        bcc @next

        txa                     ; newly pressed = up before AND down now
        eor #$FF
        and ButtonsHeld
        sta Buttons
        rts
