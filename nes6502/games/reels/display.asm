; Keeps the screen in step with RAM. PreparePicture does the thinking while the picture
; is being painted, so that ShowScreen has only to copy in vertical blank.
;
; The game provides Palettes; for each screen its entry in Screens, and its part of Lines
; between LinesStarts and LinesEnds; and for the rack TitleLetters and their TITLE_LENGTH.

SCREEN_RACK     = 1             ; 0 is no screen yet
SCREEN_MACHINE  = 2

RACK_ROW        = 8
TITLE_ROW       = 2

PreparePicture:
        jsr FollowSettings      ; the cursor may have moved to another machine
        jsr ChooseColours
        jsr PrepareDrums
        jmp PrepareLines

; The cabinet flashes red for a jam, and gold for a triple.
ChooseColours:
        lda Machine
        asl a
        tay
        lda ResultTimer
        and #%00001000
        beq @chosen
        ldx Result
        cpx #RESULT_JAM
        bne @win
        ldy #COLOURS_JAM
@win:   cpx #RESULT_TRIPLE
        bcc @chosen
        ldy #COLOURS_WIN
@chosen:
        sty ColoursWanted
        rts

; Does vertical blank's drawing. In: X = the screen that is wanted.
ShowScreen:
        cpx ScreenShown
        beq @draw
        jsr ChangeScreen
@draw:  jsr DrawLines
        ldx ColoursWanted
        cpx ColoursShown
        beq @coloured
        jsr DrawColours
@coloured:
        lda ScreenShown
        cmp #SCREEN_MACHINE
        beq @machine
        bcs @finish
        jsr LightCabinet
@finish:
        jmp FinishDrawing
@machine:
        jsr UpdateDrums
        jsr FinishDrawing
        lda Result              ; a jam shakes the machine, less and less
        cmp #RESULT_JAM
        bne @done
        lda ResultTimer
        lsr a
        lsr a
        bcs @done
        lsr a
        lsr a
        sta PPUSCROLL
        lda #0
        sta PPUSCROLL
@done:  rts

; In: X = how far into Colours.
DrawColours:
        stx ColoursShown
        seek PALETTES + 4 * REEL_FRAME_PALETTE + 1
        put_tiles Colours, 2
        rts

; Gives the chosen cabinet the machine's palette, and leaves the others grey. Each lies
; across two attribute bytes.
LightCabinet:
        ldy Machine
        cpy RackLit
        beq @done
        sty RackLit
        seek ATTRIBUTES + RACK_ROW / 4 * 8
        lda #MACHINE_COUNT - 1
        sec
        sbc RackLit
        tax
        put_tiles @bytes, 8
@done:  rts
@bytes: db 0, 0, 0, 0, 0, 0, %01000100, %00010001, 0, 0, 0, 0, 0, 0

; Draws a whole screen, over several frames with the picture off. It returns as a
; vertical blank begins. In: X = the screen.
ChangeScreen:
        stx ScreenShown
        lda LinesStarts-1,x
        sta NextLine
        lda #0
        sta PPUMASK
        jsr SetVolume           ; or the last note would hang on
        point_at Palettes
        jsr DrawPalettes
        lda #$FF                ; nothing that we drew before is there now
        sta ColoursShown
        sta RackLit
        sta DrumStale
        sta DrumStale+1
        sta DrumStale+2
        lda ScreenShown
        asl a
        tax
        lda Screens-2,x
        sta Pointer
        lda Screens-1,x
        sta Pointer+1
        jsr DrawScreen
        jsr WaitFrame
        lda ScreenShown
        cmp #SCREEN_RACK
        bne @lines
        jsr DrawRack
@lines: jsr PreparePicture
        bcs @last
        jsr DrawLines
        jsr WaitFrame
        jmp @lines
@last:  jmp WaitFrame

; The title's letters and the cabinets are pictures four tiles wide.
DrawRack:
        ldx #TITLE_LENGTH - 1
@letter:
        lda #>(TILE_MAP + 32 * TITLE_ROW)
        sta Pointer+1
        lda TitleLetters,x
        ldy #<(TILE_MAP + 32 * TITLE_ROW + 16 - 2 * TITLE_LENGTH)
        sty Pointer
        ldy #3
        jsr @picture
        bpl @letter
        ldx #MACHINE_COUNT - 1
@cabinet:
        point_at TILE_MAP + 32 * RACK_ROW + 2
        lda #CabinetTile
        ldy #4
        jsr @picture
        bpl @cabinet
        rts

; Draws picture A, Y tiles tall, X places to the right of Pointer. Then counts X down.
@picture:
        stx Scratch+2
        pha
        txa
        asl a
        asl a
        adc Pointer
        sta Pointer
        pla
        ldx #4
        jsr DrawPicture
        ldx Scratch+2
        dex
        rts
