; The cartridge's own player, and the attract demo. It has no power that a person lacks: all
; it does is put buttons in Held and Buttons.
;
; It weighs the eight ways that it could walk, two a frame, takes the one with most room, and
; keeps to it for ReactionTime frames before it looks again.

USUAL_REACTION  = 6
EACH_IN_TURN    = 3
WAY_COUNT       = 8
LOOK_AHEAD      = 10            ; pixels
ROOM_ENOUGH     = 40
DEMO_THINK_AGE  = 45            ; the demo lets its audience read about charms

WayButtons:
        db BUTTON_RIGHT, BUTTON_RIGHT | BUTTON_DOWN, BUTTON_DOWN, BUTTON_DOWN | BUTTON_LEFT
        db BUTTON_LEFT, BUTTON_LEFT | BUTTON_UP, BUTTON_UP, BUTTON_UP | BUTTON_RIGHT
WaysDown:                       ; the ways across are the same, a quarter turn on
        db 0, LOOK_AHEAD
WaysAcross:
        db LOOK_AHEAD, LOOK_AHEAD, 0, <-LOOK_AHEAD, <-LOOK_AHEAD, <-LOOK_AHEAD, 0, LOOK_AHEAD

; The lap's marks, each for 32 frames.
LapX:   db 56, 128, 200, 208, 200, 128, 56, 48
LapY:   db 124, 118, 124, 160, 196, 202, 196, 160

RunAutopilot:
        lda Demo
        beq @switch
        lda Buttons
        bne @end_demo
        lda Phase
        cmp #PHASE_OVER
        beq @end_demo
        lda Round
        cmp #SAFE_TOLL + 2
        bcc @play
@end_demo:
        lda #0
        sta Buttons
        jmp LeaveForRack
@switch:
        lda Autopilot
        bne @play
        lda ButtonsHeld
        sta Held
        rts

@play:  ldx Phase
        beq @press              ; at the rack
        cpx #PHASE_CHARM
        bcc Walk
        bne @done
        lda Demo
        beq @choose
        lda Idle
        cmp #DEMO_THINK_AGE
        bcc @done
@choose:
        lda FavouriteCharm
        cmp #EACH_IN_TURN
        bcc @wanted
        lda Charms              ; the one after the last that it took
        clc
        adc Charms+1
        adc Charms+2
        sec
@turn:  sbc #3
        bcs @turn
        adc #3
@wanted:
        ldx #BUTTON_RIGHT
        cmp Choice
        bne @buttons
@press: ldx #BUTTON_A
@buttons:
        stx Buttons
@done:  rts

Walk:
        lda PilotTimer
        beq @look
        dec PilotTimer
        rts
@look:  jsr WeighWay
        jsr WeighWay
        lda PilotWay
        cmp #WAY_COUNT
        bcc @done
        ldx BestWay
        lda WayButtons,x
        sta Held
        lda ReactionTime
        sta PilotTimer
        lda #0
        sta PilotWay
        sta BestRoom
@done:  rts

; A way's room is the distance to the nearest foe, and it favours a lap of the arena, so as not
; to be cornered, or else the way to a heart.
WeighWay:
        ldy PilotWay
        inc PilotWay
        lda PlayerX
        clc
        adc WaysAcross,y
        sta FromX
        jsr WithinSides
        cmp FromX
        bne @done
        lda PlayerY
        clc
        adc WaysDown,y
        sta FromY
        jsr WithinEnds
        cmp FromY
        bne @done
        lda #ROOM_ENOUGH
        sta Least
        ldx #MOST_FOES - 1
@foe:   lda FoeKind,x
        beq @next
        jsr DistanceTo
        cmp Least
        bcs @next
        sta Least
@next:  dex
        bpl @foe

        lda Frames
        rept 5
        lsr a
        endr
        tax
        lda LapY,x
        sta Other
        lda LapX,x
        ldx GiftTimer
        beq @mark
        lda GiftY
        sta Other
        lda GiftX
@mark:  sec
        sbc FromX
        jsr @favour
        lda Other
        sec
        sbc FromY
        jsr @favour
        lda Least
        cmp BestRoom
        bcc @done
        sta BestRoom
        sty BestWay
@done:  rts

        ; In: A and carry = how far it is from the mark. The nearer, the more is added.
@favour:
        bcc @near
        eor #$FF
@near:  lsr a
        lsr a
        clc
        adc Least
        sta Least
        rts
