; The reels and their prizes. Unlike Bonus Chance, a spin is decided before it starts:
; the turning and the crawl are theatre.

SPIN_SPEED      = 3             ; frames an icon
CRAWL_SPEED     = 22
CRAWL_ICONS     = 4
FIRST_STOP      = 36            ; frames
NEXT_STOP       = 18
LOSS_PAUSE      = 20
WIN_PAUSE       = 60

CHIPS_PAY       = 20
FEVER_SECONDS   = 10
SHOWER_BALLS    = 14
EFFECT_SECONDS  = 6             ; of cherries, bars and stars

STEP_IDLE       = 0             ; 1, 2 and 3 wait to stop that reel
STEP_RESULT     = 4

Strips:
        db SEVEN, CHERRY, BELL, CHIP, STAR, CHERRY, BAR, CHIP
        db CHIP, SEVEN, STAR, BAR, CHERRY, BELL, STAR, CHIP
        db BELL, BAR, SEVEN, CHIP, CHERRY, BAR, STAR, CHIP

; The chance of three of each symbol, in thousandths: 240 in all.
Chances:
        db 70, 50, 30, 30, 30, 30

InstallReels:
        jsr FillReels
        jmp InstallReelRoutines

; Decides a spin, into Drawn. Nothing else uses the reels' stream.
DrawSpin:
        ldx #REEL_STREAM
        jsr RandomPerMille
        lda Scratch+1
        bne @loss               ; 256 or more
        lda Scratch
        ldy #0
        sec
@prize: sbc Chances,y           ; whose share of the thousand is it in?
        bcc @win
        iny
        cpy #ICON_COUNT
        sec
        bne @prize

@loss:  ldy #2                  ; any three symbols that are not all alike
@symbol:
        lda #ICON_COUNT
        jsr RandomBelow
        asl a
        asl a
        asl a
        sta Drawn,y
        dey
        bpl @symbol
        cmp Drawn+1
        bne @done
        cmp Drawn+2
        beq @loss
@done:  rts

@win:   tya
        asl a
        asl a
        asl a
        sta Drawn
        sta Drawn+1
        sta Drawn+2
        rts

RunSpins:
        ldx SpinStep
        beq ConsiderSpin
        jsr ProcessSlots
        dec SpinTimer
        bne @done
        ldx SpinStep
        cpx #STEP_RESULT
        bcc StopReel
        lda #STEP_IDLE
        sta SpinStep
@done:  rts

; Banked spins wait for a fever to end. Once the game's byte WaveGoesOn is 0 they wait for
; the next wave, unless they are a dry tray's last hope.
ConsiderSpin:
        lda Banked
        beq @done
        lda FeverSeconds
        bne @done
        lda WaveGoesOn
        bne @spin
        lda Tray
        ora Tray+1
        bne @done
@spin:  dec Banked
        inc SpinCount
        inc SpinStep
        jsr DrawSpin
        lda #FIRST_STOP
        sta SpinTimer
        lda #SPIN_SPEED
        sta FramesPerIcon
        ldx #2
@reel:  sta ReelState,x
        sta SlotCounter,x
        dex
        bpl @reel
@done:  rts

; In: X = the reel to stop, counted from 1.
StopReel:
        inc SpinStep
        dex
        lda #0
        sta ReelState,x
        jsr TurnToDrawn
        lda #SOUND_STOP
        jsr AskPolitely
        lda #NEXT_STOP
        sta SpinTimer
        cpx #1
        bcc @done
        bne PayOut
        lda Drawn
        cmp Drawn+1
        bne @done

        ; Two alike: the third reel is set a few icons short, and crawls home.
        inx
        jsr TurnToDrawn
        lda SlotIcon+2
        clc
        adc #CRAWL_ICONS
        and #%00000111
        sta SlotIcon+2
        lda #CRAWL_SPEED
        sta FramesPerIcon
        sta SlotCounter+2
        lda #CRAWL_SPEED * CRAWL_ICONS + CRAWL_SPEED / 2
        sta SpinTimer
        lda #SOUND_CRAWL
        sta SoundEffect
        lda #MESSAGE_REACH
        jmp Announce
@done:  rts

; Turns a reel to its drawn symbol, or to position 0 if the strip has none.
; In: X = the reel. Keeps X.
TurnToDrawn:
        lda #7
        sta SlotIcon,x
@look:  load_icon
        cmp Drawn,x
        beq @done
        dec SlotIcon,x
        bne @look
@done:  rts

PayOut:
        lda #LOSS_PAUSE
        sta SpinTimer
        lda Drawn
        cmp Drawn+1
        bne @done
        ldx #0
        stx NewsTimer           ; the crawl's message has had its day
        cmp Drawn+2
        bne @done
        ldx #WIN_PAUSE
        stx SpinTimer
        ldx #SOUND_WIN
        stx SoundEffect
        lsr a
        lsr a
        lsr a
        tay
        clc
        adc #MESSAGE_PRIZES
        jsr Announce
        lda PrizesHigh,y        ; RTS goes to the address on the stack, plus 1: so
        pha                     ; pushing one from a table is a way to jump there
        lda PrizesLow,y
        pha
        lda #EFFECT_SECONDS
@done:  rts

PrizesLow:
        dl Sevens-1, Chips-1, Cherries-1, Bars-1, Bells-1, Stars-1
PrizesHigh:
        dh Sevens-1, Chips-1, Cherries-1, Bars-1, Bells-1, Stars-1

Sevens: lda #SOUND_FEVER
        sta SoundEffect
        lda #SHOWER_BALLS
        sta ShowerLeft
        lda #FEVER_SECONDS
        ldx #FeverSeconds - Seconds
        jmp StartTimer

Chips:  lda #CHIPS_PAY
        jmp AddToTray

Cherries:
        ldx #CherrySeconds - Seconds
        jmp StartTimer

Bars:   ldx #BarSeconds - Seconds
        jmp StartTimer

Bells:  lda #1
        sta Shield
        rts

Stars:  ldx #StarSeconds - Seconds
        jmp StartTimer
