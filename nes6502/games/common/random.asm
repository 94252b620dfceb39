; Random numbers, in streams that do not disturb one another.
;
; The game provides STREAM_COUNT, from 1 to 8. It calls SeedStreams once, and FollowSeed
; once a frame. The same Seed always gives the same numbers.
;
; The generator follows Chris Doty-Humphrey's "small fast chaotic" design, cut down to
; bytes. Three bytes stir one another, and a 16-bit counter is mixed in, so that no seed,
; not even 0, can leave them stuck.

        enum $0660
Seed:           dsb 4           ; poke it, and every stream starts again
SeedInUse:      dsb 4
StirA:          dsb STREAM_COUNT
StirB:          dsb STREAM_COUNT
StirC:          dsb STREAM_COUNT
StirCountLow:   dsb STREAM_COUNT
StirCountHigh:  dsb STREAM_COUNT
        ende

WARM_UP_STEPS   = 12            ; after these, seeds that were alike no longer are

; Starts the streams again if Seed has changed. Out: carry is set if it had.
FollowSeed:
        ldx #3
@byte:  lda Seed,x
        cmp SeedInUse,x
        bne SeedStreams
        dex
        bpl @byte
        clc
        rts

; Starts every stream from Seed. It takes about 1,200 cycles a stream.
SeedStreams:
        ldx #3
@copy:  lda Seed,x
        sta SeedInUse,x
        dex
        bpl @copy
        ldx #STREAM_COUNT - 1
@stream:
        lda Seed
        sta StirA,x
        lda Seed+1
        sta StirB,x
        lda Seed+2
        sta StirC,x
        lda Seed+3
        sta StirCountLow,x
        txa                     ; the stream's number sets it apart from the others
        sta StirCountHigh,x
        ldy #WARM_UP_STEPS
@warm:  jsr RandomByte
        dey
        bne @warm
        dex
        bpl @stream
        sec
        rts

; In: X = the stream. Out: A = 0-255, with N and Z to match. Keeps X, Y and Scratch.
RandomByte:
        inc StirCountLow,x
        bne @sum
        inc StirCountHigh,x
@sum:   lda StirA,x             ; the result is A + B + the counter
        clc
        adc StirB,x
        clc
        adc StirCountLow,x
        eor StirCountHigh,x
        sta RandomResult
        lda StirB,x             ; the new A is B XOR B / 4
        lsr a
        lsr a
        eor StirB,x
        sta StirA,x
        lda StirC,x             ; the new B is 3 x C
        asl a
        clc
        adc StirC,x
        sta StirB,x
        lda StirC,x             ; the new C is C turned left by three, + the result
        rept 3
        asl a
        adc #0                  ; the bit that fell out goes in at the bottom
        endr
        adc RandomResult
        sta StirC,x
        lda RandomResult
        rts

; A fair die. Taking a remainder would favour the low faces, so we keep just enough bits
; and throw again whenever the number is too big.
; In: X = the stream, A = the number of faces, 1-255. Out: A = 0 to one less than that.
; Keeps X and Y. Changes Scratch and Scratch+1.
RandomBelow:
        sta Scratch
        lda #0
@widen: sec                     ; the mask goes 1, 3, 7, 15... until it is big enough
        rol a
        cmp Scratch
        bcc @widen
        sta Scratch+1
@throw: jsr RandomByte
        and Scratch+1
        cmp Scratch
        bcs @throw
        rts

; A fair die with 1,000 faces, for chances in tenths of a percent.
; In: X = the stream. Out: Scratch and Scratch+1 = 0-999, low byte first. Keeps X and Y.
RandomPerMille:
        jsr RandomByte
        sta Scratch
        jsr RandomByte
        and #%00000011          ; ten bits in all: 0-1023
        sta Scratch+1
        lda Scratch             ; a 16-bit comparison: CMP the low bytes, SBC the high
        cmp #<1000
        lda Scratch+1
        sbc #>1000
        bcs RandomPerMille
        rts
