; The flow of the game: spin, stop, pay, and again until the purse is empty.

STARTING_COINS  = 10
STARTING_LIVES  = 3
RESULT_FRAMES   = 160
JINGLE_DELAY    = 10            ; frames for the last reel's click to be heard

PHASE_RESULT    = 0
PHASE_SPINNING  = 1
PHASE_NO_BONUS  = 2

; The reels, positions 0 to 7. The first reel is all the difference in the odds.
Strips:
        if SMB2
        db SNIFIT, VEGGIE, STAR, VEGGIE, SNIFIT, STAR, CHERRY, VEGGIE
        else
        ; The number of each icon is the original's; the order is a reconstruction.
        db SNIFIT, CHERRY, STAR, VEGGIE, CHERRY, STAR, CHERRY, VEGGIE
        endif
        db STAR, SNIFIT, CHERRY, SNIFIT, VEGGIE, STAR, SNIFIT, VEGGIE
        db STAR, SNIFIT, STAR, VEGGIE, STAR, CHERRY, VEGGIE, SNIFIT

; Reset comes here, with RAM cleared and the picture off.
Main:
        jsr InstallReelRoutines
        jsr FillReels
        jsr FillPurse
        jsr StartSound
        jsr DrawEverything
        lda #1                  ; as if a result had one frame to go, so that the
        sta ResultTimer         ; first frame starts the first spin
        lda #SHOW_BACKGROUND
        jsr PictureOn

; One turn of this loop is one frame. Most games think while the picture is being painted
; and draw in the next vertical blank. This one thinks so little that it can do both in
; the same blank, so a press shows a frame sooner and the picture always matches RAM.
MainLoop:
        jsr WaitFrame
        jsr TakeSoundRequest
        jsr ReadPad
        jsr CheckStopReels
        jsr ProcessSlots
        jsr RunPhase
        jsr UpdateReels
        jsr UpdateText
        jsr FinishDrawing       ; vertical blank must last until here
        jsr PlaySound
        jmp MainLoop

; Does this frame's share of whatever the game is busy with.
RunPhase:
        lda Phase
        beq ShowResult          ; PHASE_RESULT is 0, so it needs no CMP
        cmp #PHASE_SPINNING
        bne WaitForStart

        lda ReelState           ; the three ORed together are 0 only if each is 0
        ora ReelState+1
        ora ReelState+2
        beq EndSpin
        rts

EndSpin:
        jsr PayOut
        lda #PHASE_RESULT
        sta Phase
        lda #RESULT_FRAMES
        sta ResultTimer
        bne FlashResult         ; always taken

ShowResult:
        dec ResultTimer
        beq StartSpin
FlashResult:
        ldx #0                  ; X = 0 for a loss, 1 for a win, 2 for the jackpot
        lda Prize
        beq @graded
        inx
        cmp #PAY_THREE_CHERRIES
        bcc @graded
        inx
@graded:
        ldy ResultTimer
        cpy #RESULT_FRAMES - JINGLE_DELAY
        bne @flash
        lda ResultSounds,x
        sta SoundEffect
@flash: dey
        tya
        and #%00010000          ; bit 4 of a counter flips every 16 frames
        beq @show               ; A = 0 is MESSAGE_NONE
        lda ResultMessages,x
@show:  sta Message
        rts

WaitForStart:
        lda Buttons
        and #BUTTON_START
        bne @again
        rts
@again: jsr FillPurse
        ; falls through

; Takes a coin and sets the reels going. The counters keep what the last spin left in
; them, so the three reels need not change icon on the same frame.
StartSpin:
        lda Coins
        beq @no_coin
        ifdef RUBBER_BAND
        jsr ChooseSpeed
        endif
        dec Coins
        ldx #2
@reel:  lda #1
        sta ReelState,x
        lda #0
        sta SlotIcon,x
        dex
        bpl @reel
        lda #SOUND_SPIN
        sta SoundEffect
        lda #PHASE_SPINNING
        sta Phase
        lda #MESSAGE_SPINNING
        sta Message
        rts
@no_coin:
        lda #PHASE_NO_BONUS
        sta Phase
        lda #MESSAGE_NO_BONUS
        sta Message
        rts

; Sets up a new game. Changes to ReelOrder and to the routines last until a reset.
FillPurse:
        lda #STARTING_COINS
        sta Coins
        lda #STARTING_LIVES
        sta Lives
        lda #3
        sta SlotCounter
        sta SlotCounter+1
        sta SlotCounter+2
        lda #0
        sta LivesWon
        rts

ResultSounds:
        db SOUND_LOSE, SOUND_WIN, SOUND_JACKPOT
ResultMessages:
        db MESSAGE_LOSE, MESSAGE_WIN, MESSAGE_JACKPOT
