; Has the shape of a game: each frame reads the pad, runs thousands of different instructions that
; branch on what they find, draws sprites and tiles, and waits for the NMI.
;
; Each of 32 actors has a routine of its own, dealt from eight kinds of step as it is assembled.

ACTORS  = 32
ROOM    = 230                   ; bytes, for each routine
Luck    = $10
Buttons = $11
Frames  = $12
Pointer = $14
Sum     = $16
Across  = $0300
Down    = $0320
Speed   = $0340
Mood    = $0360
Timer   = $0380
Looks   = $03A0

        include "scene.asm"
Main:   lda #$80
        sta $2000
@frame: jsr ReadPad
        ldx #ACTORS - 1
@actor: jsr Think
        jsr Draw
        dex
        bpl @actor
        lda Frames
-       cmp Frames
        beq -
        jmp @frame

Nmi:    pha
        txa
        pha
        lda #$20
        sta $2006
        lda Luck
        sta $2006
        ldx #7
-       lda Looks,x
        sta $2007
        dex
        bpl -
        jsr Refresh
        lda Across
        sta $4002
        inc Frames
        pla
        tax
        pla
        rti

ReadPad:
        ldx #1
        stx $4016
        stx Buttons
        dex
        stx $4016
-       lda $4016
        lsr
        rol Buttons
        bcc -
        rts

Roll:   lda Luck
        asl
        bcc +
        eor #$1D
+       adc Buttons
        sta Luck
        rts

Draw:   txa
        asl
        asl
        asl
        tay
        lda Down,x
        sta $0200,y
        sta $0204,y
        lda Looks,x
        sta $0201,y
        lda Across,x
        sta $0203,y
        adc #8
        sta $0207,y
        rts

Think:  txa
        asl
        tay
        lda Starts,y
        sta Pointer
        lda Starts + 1,y
        sta Pointer + 1
        jmp (Pointer)

macro step kind, number
        if kind == 0
        lda Across,x
        clc
        adc Speed,x
        sta Across,x
        bcc +
        inc Mood,x
        elseif kind == 1
        dec Timer,x
        bpl +
        jsr Roll
        and #number & 63
        sta Timer,x
        elseif kind == 2
        ldy Mood,x
        lda $E000 + number * 16,y
        eor Looks,x
        and #$7F
        sta Looks,x
        elseif kind == 3
        lda Down,x
        sec
        sbc Down + (number & 31)
        cmp #number
        bcs +
        inc Down,x
        elseif kind == 4
        lda Buttons
        and #1 << (number & 7)
        beq +
        lda #number & 3
        sta Speed,x
        elseif kind == 5
        lda Across,x
        lsr
        lsr
        lsr
        tay
        lda (Pointer),y
        ora Sum
        sta Sum
        elseif kind == 6
        lda Mood,x
        and #7
        cmp #number & 7
        bne +
        asl Sum
        rol $20 + (number & 63)
        else
        lda $20 + (number & 63)
        pha
        txa
        adc Sum
        sta $20 + (number & 63)
        pla
        sta Sum
        endif
+
endm

dealt = 1
Routines:
        rept ACTORS
start = $
        rept 15
dealt = (dealt * 75 + 74) % 65537
which = (dealt >> 3) & 7
amount = (dealt >> 8) & 255
        step which, amount
        endr
        rts
        pad start + ROOM
        endr

Starts:
actor = 0
        rept ACTORS
        dw Routines + ROOM * actor
actor = actor + 1
        endr

        org $FFFA
        dw Nmi, Reset, Reset
