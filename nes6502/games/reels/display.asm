; Keeps the screen in step with RAM. PreparePicture does the thinking while the picture
; is being painted, so that UpdatePicture has only to copy in vertical blank.

SCREEN_RACK     = 1             ; 0 is no screen yet
SCREEN_MACHINE  = 2

RACK_ROW        = 8
TITLE_ROW       = 2

; Each screen's lines, an even number of them.
Lines:
        line 13, RackCursorLine
        line 14, NameLine
        line 16, MottoLine
        line 18, PaceLine
        line 20, WeightsLine
        line 22, TrickLine
        line 24, BestLine
        line 26, CharmsLine
MACHINE_LINES = $ - Lines
        line 16, MessageLine
        line 15, CharmCursorLine
        line 19, MetersTopLine
        line 20, MetersBottomLine
        line 18, LabelsLine
        line 3, RoundLine
        line 1, NameLine
        line 22, PaceLine
        line 24, WeightsLine
        line 26, TrickLine
        line 28, HeldLine
        line 16, MessageLine
ALL_LINES = $ - Lines

LinesStarts:
        db 0, MACHINE_LINES
LinesEnds:
        db MACHINE_LINES, ALL_LINES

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

UpdatePicture:
        ldx #SCREEN_RACK
        lda Phase
        beq @wanted
        inx
@wanted:
        cpx ScreenShown
        beq @draw
        jsr ChangeScreen
@draw:  jsr DrawLines
        ldx ColoursWanted
        cpx ColoursShown
        beq @coloured
        jsr DrawColours
@coloured:
        lda Phase
        bne @machine
        jsr LightCabinet
        jmp FinishDrawing
@machine:
        jsr UpdateDrums
        jsr FinishDrawing
        lda Result              ; a jam shakes the whole screen, less and less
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
        point_at MachineScreen
        lda Phase
        bne @fill
        point_at RackScreen
@fill:  jsr DrawScreen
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
        ldx #5 - 1
@letter:
        lda #>(TILE_MAP + 32 * TITLE_ROW)
        sta Pointer+1
        lda @letters,x
        ldy #<(TILE_MAP + 32 * TITLE_ROW + 6)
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
@letters:                       ; title.tiles has each once: R E L S
        db TitleTile, TitleTile + 12, TitleTile + 12, TitleTile + 24, TitleTile + 36
