; Keeps the screen in step with RAM. The game's rules never draw: they change a byte, and
; this code notices. That is why a poke shows just as a real spin does.

TITLE_ROW       = 4
STATUS_ROW      = 8
COINS_COLUMN    = 12
LIVES_COLUMN    = 25
MESSAGE_COLUMN  = 5
MESSAGE_WIDTH   = 22
NUMBER_COLUMN   = 21            ; after "LIVES WON"
        if SMB2
MESSAGE_ROW     = 19
        else
MESSAGE_ROW     = 20
        endif

; A message is two lines. Its value is how far into the two tables they start.
MESSAGE_NONE     = 0 * MESSAGE_WIDTH
MESSAGE_SPINNING = 1 * MESSAGE_WIDTH
MESSAGE_LOSE     = 2 * MESSAGE_WIDTH
MESSAGE_WIN      = 3 * MESSAGE_WIDTH    ; from here on, a number follows
MESSAGE_JACKPOT  = 4 * MESSAGE_WIDTH
MESSAGE_NO_BONUS = 5 * MESSAGE_WIDTH

FirstLines:
        db "                      "
        db "PRESS A TO STOP A REEL"
        db "       NO LUCK!       "
        db "       YOU WIN!       "
        db "   *** JACKPOT! ***   "
        db "NO BONUS - PRESS START"
SecondLines:
        db "                      "
        db "                      "
        db "                      "
        db "     LIVES WON:       "
        db "     LIVES WON:       "
        db "     LIVES WON:       "

; For ../common/reel_windows.asm.
IconTiles:
        db CherryTile, StarTile, VeggieTile, SnifitTile, UnknownTile
IconPalettes:
        db 0, 1, 2, 3, 3

; Draws the first screen. The picture must be off.
DrawEverything:
        point_at Palettes
        jsr DrawPalettes
        point_at Screen
        jsr DrawScreen
        jsr DrawTitle
        jsr DrawReels
        jsr DrawCoins
        jmp DrawLives           ; JMP for "JSR, RTS": its RTS returns to our caller

; Redraws the text that has changed. Vertical blank has no room for everything at once,
; so when Lives and Coins change together, Coins waits a frame.
UpdateText:
        ldx Message
        cpx MessageDrawn
        beq @numbers
        jsr DrawMessage
@numbers:
        lda Lives
        cmp LivesDrawn
        bne DrawLives
        lda Coins
        cmp CoinsDrawn
        bne DrawCoins
        rts

DrawLives:
        seek_tile LIVES_COLUMN, STATUS_ROW
        lda Lives
        sta LivesDrawn
        jmp DrawNumber

DrawCoins:
        seek_tile COINS_COLUMN, STATUS_ROW
        lda Coins
        sta CoinsDrawn
        jmp DrawNumber

; In: X = the message.
DrawMessage:
        stx MessageDrawn
        seek_tile MESSAGE_COLUMN, MESSAGE_ROW
        put_tiles FirstLines, MESSAGE_WIDTH
        seek_tile MESSAGE_COLUMN, MESSAGE_ROW + 2
        put_tiles SecondLines, MESSAGE_WIDTH
        cpx #MESSAGE_WIN
        bcs @number
        rts
@number:
        seek_tile NUMBER_COLUMN, MESSAGE_ROW + 2
        lda Prize
        cpx #MESSAGE_NO_BONUS
        bne @draw
        lda LivesWon
@draw:  jmp DrawNumber

; The title's letters are 2 x 3 tiles each. title.tiles has them once: B O N U S C H A E.
DrawTitle:
        ldx #11 - 1
@letter:
        stx Scratch+2
        lda #>(TILE_MAP + 32 * TITLE_ROW)
        sta Pointer+1
        lda TitleColumns,x
        ora #<(TILE_MAP + 32 * TITLE_ROW)
        sta Pointer
        lda TitleLetters,x
        clc
        adc #TitleTile
        ldx #2
        ldy #3
        jsr DrawPicture
        ldx Scratch+2
        dex
        bpl @letter
        rts

TitleColumns:
        db 4, 6, 8, 10, 12,     16, 18, 20, 22, 24, 26
TitleLetters:
        db 0, 6, 12, 18, 24,    30, 36, 42, 12, 30, 48
