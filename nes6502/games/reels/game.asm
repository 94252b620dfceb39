; The flow of the game: the rack, and then the rounds of round.asm.

; Reset comes here, with RAM cleared and the picture off.
Main:
        jsr InstallMachine
        ifdef START_MACHINE
        lda #START_MACHINE
        sta Machine
        jsr SitDown
        endif
        jsr WorkOutOdds
        jsr SeedStreams
        jsr StartSound
        lda #SHOW_BACKGROUND
        jsr PictureOn

; One turn of this loop is one frame. It draws first, in vertical blank, what the last
; turn got ready. Then it has the rest of the frame to think.
MainLoop:
        jsr WaitFrame
        jsr UpdatePicture
        jsr TakeSoundRequest
        jsr PlaySound
        jsr ReadPad
        jsr FollowSeed
        jsr FollowSettings
        jsr ProcessSlots
        jsr RunPhase
        jsr TurnTips
        jsr PreparePicture
        inc Frames
        jmp MainLoop

RunPhase:
        lda ResultTimer
        beq @calm
        dec ResultTimer
@calm:  ldx Phase
        beq RunRack             ; PHASE_RACK is 0
        lda Buttons
        and #BUTTON_SELECT
        bne @leave
        cpx #PHASE_ROUND
        beq @round
        jmp RunCharm
@round: jmp RunRound
@leave: jmp StandUp

RunRack:
        ldx #0                  ; the player's timing picks the luck, as in most games:
        jsr RandomByte          ; each frame at the rack throws a number away
        lda Machine
        ldy #MACHINE_COUNT
        jsr MoveCursor
        sta Machine
        lda Buttons
        and #BUTTON_B
        beq @play
        lda #0
        sta Charms
        sta Charms+1
        sta Charms+2
        lda #SOUND_STOP
        sta SoundEffect
@play:  lda Buttons
        and #BUTTON_A | BUTTON_START
        beq @done
        jmp SitDown
@done:  rts
