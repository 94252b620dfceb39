; A queue of drawing for the background, for a game that thinks while the picture is
; being painted. It notes what to draw at leisure, and vertical blank only has to copy.
;
; The game provides Queue, a page of RAM, and the bytes QueueStart and QueueEnd. An entry
; is an address in the PPU's memory, high byte first, a length, and that many bytes.
; It is for the game to see that the page does not overflow.

; Queues a rectangle of tiles. It takes 3 + its width bytes a row.
; In: Pointer = the tiles, row by row, Scratch = where it goes (two bytes),
;     Scratch+2 = its width, Scratch+3 = its height. Changes them, X and Y.
QueueRectangle:
        ldx QueueEnd
        ldy #0
@row:   lda Scratch+1
        sta Queue,x
        lda Scratch
        sta Queue+1,x
        clc
        adc #32                 ; down a row, for next time
        sta Scratch
        bcc @length
        inc Scratch+1
@length:
        lda Scratch+2
        sta Queue+2,x
        inx
        inx
        inx
        txa
        clc
        adc Scratch+2
        sta QueueEnd
@tile:  lda (Pointer),y
        sta Queue,x
        iny
        inx
        cpx QueueEnd
        bne @tile
        dec Scratch+3
        bne @row
        rts

; Draws entries, at 15 cycles a byte of queue. What is left waits for the next call.
; In: A = a number of bytes, after which no further entry is begun.
DrawQueue:
        ldx QueueStart
        cpx QueueEnd
        beq @done
        clc
        adc QueueStart
        bcs @all
        cmp QueueEnd
        bcc @limit
@all:   lda QueueEnd
@limit: sta Scratch
@entry: lda Queue,x
        sta PPUADDR
        sta ScrollLost
        lda Queue+1,x
        sta PPUADDR
        ldy Queue+2,x
@byte:  lda Queue+3,x
        sta PPUDATA
        inx
        dey
        bne @byte
        inx
        inx
        inx
        cpx Scratch
        bcc @entry
        cpx QueueEnd
        bne @keep
        ldx #0                  ; all drawn, so the page can be filled from its start
        stx QueueEnd
@keep:  stx QueueStart
@done:  rts
