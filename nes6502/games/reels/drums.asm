; The reels as drums that roll. A drum shows eight rows of tiles: the window that
; ../common/reel_windows.asm knows, with half an icon above it and half below. Those halves
; are drawn only if the game defines TALL_DRUMS.
;
; An icon is four rows tall and ProcessSlots gives it four frames, so moving the drum by
; a row for each step of SlotCounter makes it roll evenly.

DRUM_TILES      = REEL_TILES - 2 * 32

; For ../common/reel_windows.asm.
IconTiles:
        db StarTile, DiamondTile, SkullTile, UnknownTile
IconPalettes:
        db 2, 3, 2, 3

; Works out each drum's rows, outside vertical blank, and notes which have changed.
PrepareDrums:
        ldx #2
@drum:  jsr IsLit
        cmp DrumLit,x
        beq @rows
        sta DrumLit,x
        inc DrumStale,x
@rows:  jsr PrepareRows
        dex
        bpl @drum
        rts

; In: X = the reel. Out: A = 1 if it shows in its own colours, or else 0.
IsLit:
        lda ReelState,x
        bne @no
        lda Result
        cmp #RESULT_JAM
        beq @no
        lda Phase
        cmp #PHASE_CHARM
        bne @yes
        cpx Choice
        bne @no
@yes:   lda #1
        rts
@no:    lda #0
        rts

; In: X = the reel. Keeps X.
PrepareRows:
        stx Scratch
        lda #CENTRED
        ldy DrumLit,x
        bne @top
        lda SlotCounter,x
@top:   sta Scratch+1           ; a strip is 32 rows round; find the one at the top
        lda SlotIcon,x
        asl a
        asl a
        clc
        adc Scratch+1
        sec
        sbc #CENTRED + 2
        sta Scratch+1
        lda StripStarts,x
        sta Scratch+2
        tax                     ; DrumTiles also has eight bytes a reel
@row:   lda Scratch+1
        lsr a                   ; the row / 4 is the position on the strip
        lsr a
        and #%00000111
        ora Scratch+2
        tay
        lda ReelOrder,y
        lsr a
        lsr a
        lsr a
        cmp #ICON_COUNT
        bcc @icon
        lda #ICON_COUNT
@icon:  tay
        lda Scratch+1           ; and the remainder is the row of that icon
        and #%00000011
        asl a
        asl a
        adc IconTiles,y
        cmp DrumTiles,x
        beq @same
        sta DrumTiles,x
        ldy Scratch
        lda #1
        sta DrumStale,y
@same:  inc Scratch+1
        inx
        txa
        and #DRUM_ROWS - 1
        bne @row
        ldx Scratch
        rts

; Draws a row of the drum. In: Y = 8 times the reel, and carry clear. Changes A and X.
        macro drum_row row
        lda #>(DRUM_TILES + 32 * row)
        sta PPUADDR
        tya                     ; the windows are 8 columns apart, too
        adc #<(DRUM_TILES + 32 * row)
        sta PPUADDR
        ldx DrumTiles + row,y
        stx PPUDATA
        rept 3
        inx
        stx PPUDATA
        endr
        endm

; Redraws the drums that have changed. Call it in vertical blank.
UpdateDrums:
        ldx #2
@drum:  lda DrumStale,x
        beq @next
        jsr DrawDrum
@next:  dex
        bpl @drum
        rts

; In: X = the reel. Keeps X.
DrawDrum:
        stx Scratch
        lda #0
        sta DrumStale,x
        ldy StripStarts,x
        clc
        ifdef TALL_DRUMS
        drum_row 0
        drum_row 1
        drum_row 6
        drum_row 7
        endif
        ldx Scratch
        lda DrumLit,x
        beq @rolling
        load_icon
        jmp DrawIcon

        ; The pay line takes the machine's colours, or grey for a charm not chosen.
@rolling:
        lda #>REEL_ATTRIBUTES
        sta PPUADDR
        sta ScrollLost
        lda WindowAttributes,x
        sta PPUADDR
        ldx #REEL_FRAME_PALETTE
        lda Phase
        cmp #PHASE_CHARM
        bne @colour
        ldx #0
@colour:
        lda LeftAttributes,x
        sta PPUDATA
        lda RightAttributes,x
        sta PPUDATA
        clc
        drum_row 2
        drum_row 3
        drum_row 4
        drum_row 5
        ldx Scratch
        rts
