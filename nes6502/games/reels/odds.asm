; The odds: from a machine's row and the charms to the weights, the card and the draw.

; Works the odds out again if a setting or the machine's row has changed, whether in play
; or by a poke. The sums are slow, and looking for a change is quick.
FollowSettings:
        ldx #SETTINGS_SIZE - 1
@setting:
        lda Machine,x
        cmp SettingsInUse,x
        bne WorkOutOdds
        dex
        bpl @setting
        tax                     ; the last byte loaded was Machine itself
        ldy RowStarts,x
        ldx #0
@rule:  lda Machines,y
        cmp Rules,x
        bne WorkOutOdds
        iny
        inx
        cpx #RULES_SIZE
        bne @rule
        rts

WorkOutOdds:
        ldx Machine
        cpx #MACHINE_COUNT
        bcc @known
        ldx #0                  ; there is no such machine
        stx Machine
@known: ldy RowStarts,x
        ldx #0
@rule:  lda Machines,y
        sta Rules,x
        iny
        inx
        cpx #RULES_SIZE
        bne @rule
        ldx #SETTINGS_SIZE - 1
@setting:
        lda Machine,x
        sta SettingsInUse,x
        dex
        bpl @setting

        lda Interval
        cmp #FLOOR_TENTHS
        bcs @slow_enough
        lda #FLOOR_TENTHS
@slow_enough:
        sta SpinTenths
        sta CardTenths
        lda JamChance
        sta CardJam
        lda JamChance+1
        sta CardJam+1

        ; The card and the engine do the same sum, but each with its own cap. Lower
        ; WeightCap, and the card promises more than the machine gives.
        lda #STANDARD_CAP
        jsr MixWeights
        ldx #6 - 1
@card:  lda Mix,x
        sta CardWeights,x
        dex
        bpl @card
        lda WeightCap
        jsr MixWeights
        ldx #6 - 1
@engine:
        lda Mix,x
        sta Weights,x
        dex
        bpl @engine
        rts

; Adds the charms to the machine's weights: the stars, the diamonds, then the skulls.
; In: A = the cap, in points. Out: Mix = three weights, each out of 1,000.
MixWeights:
        cmp #100
        bcc @cap
        lda #100                ; no symbol can come up more often than always
@cap:   ldx #Cap
        jsr StoreTimesTen
        ldy #2
        ldx #Mix + 4
@base:  lda BaseWeights,y
        jsr StoreTimesTen
        dex
        dex
        dey
        bpl @base
        ldx #2 * STAR
        jsr AddCharms
        ldx #2 * DIAMOND
        jsr AddCharms
        ldx #2 * SKULL
        ; falls through

; In: X = twice the symbol, since a weight takes two bytes.
AddCharms:
        txa
        lsr a
        tay
        lda Charms,y
        beq @done
        cmp #100 / CHARM_POINTS
        bcc @count
        lda #100 / CHARM_POINTS ; this many reach any cap
@count: tay
        lda Mix,x               ; a symbol at the cap, or over it, stays as it is
        cmp Cap
        lda Mix+1,x
        sbc Cap+1
        bcc @room
@done:  rts

@room:  jsr MeasureRoom
        lda RoomAfter
        sta RoomBefore
        lda RoomAfter+1
        sta RoomBefore+1
@charm: lda Mix,x
        clc
        adc #CHARM_POINTS * 10
        sta Mix,x
        bcc @added
        inc Mix+1,x
@added: dey
        bne @charm
        cmp Cap
        lda Mix+1,x
        sbc Cap+1
        bcc @shrink
        lda Cap
        sta Mix,x
        lda Cap+1
        sta Mix+1,x

        ; The next symbol keeps its share of the room that is left, and the one after it
        ; has the rest. So the three add up to 1,000 however the division rounds.
@shrink:
        jsr MeasureRoom
        ldy NextWeight,x
        lda Mix,y
        sta Share
        lda Mix+1,y
        sta Share+1
        jsr ScaleShare
        ldx NextWeight,y
        sec
        lda Quotient
        sta Mix,y
        lda RoomAfter
        sbc Quotient
        sta Mix,x
        lda Quotient+1
        sta Mix+1,y
        lda RoomAfter+1
        sbc Quotient+1
        sta Mix+1,x
        rts

NextWeight:
        dw 2 * DIAMOND, 2 * SKULL, 2 * STAR

; RoomAfter = 1,000 - the weight at X: what the other two symbols have between them.
MeasureRoom:
        sec
        lda #<1000
        sbc Mix,x
        sta RoomAfter
        lda #>1000
        sbc Mix+1,x
        sta RoomAfter+1
        rts

; Quotient = Share x RoomAfter / RoomBefore, to the nearest. This is long multiplication,
; a bit of Share at a time, which divides as it goes so that nothing outgrows two bytes.
; Keeps Y.
ScaleShare:
        lda #0
        sta Quotient
        sta Quotient+1
        sta Remainder
        sta Remainder+1
        ldx #16
@bit:   asl Quotient
        rol Quotient+1
        jsr @double
        asl Share
        rol Share+1
        bcc @next
        clc
        lda Remainder
        adc RoomAfter
        sta Remainder
        lda Remainder+1
        adc RoomAfter+1
        sta Remainder+1
        jsr @divide
@next:  dex
        bne @bit
        ; falls through, to round: a remainder of a half or more adds one
@double:
        asl Remainder
        rol Remainder+1
@divide:
        lda Remainder
        cmp RoomBefore
        lda Remainder+1
        sbc RoomBefore+1
        bcc @done
        sta Remainder+1
        lda Remainder
        sbc RoomBefore
        sta Remainder
        inc Quotient
        bne @done
        inc Quotient+1
@done:  rts

; In: A = a number up to 127, X = where in zero page ten times it goes. Keeps X and Y.
StoreTimesTen:
        asl a
        sta Scratch             ; twice the number
        sta $00,x
        lda #0
        rept 2
        asl $00,x               ; doubled twice more, it is eight times
        rol a
        endr
        sta $01,x
        lda Scratch
        adc $00,x               ; the last ROL left carry clear
        sta $00,x
        bcc @done
        inc $01,x
@done:  rts

; One spin's luck of the draw, and all the randomness that the game has. This is the
; routine that "nes6502 odds" calls.
; Out: Jammed = 1, or Jammed = 0 and three symbols in Drawn.
Draw:
        jsr FollowSettings
        ldx #0                  ; the only stream
        stx Jammed
        jsr RandomPerMille
        lda Scratch
        cmp JamChance
        lda Scratch+1
        sbc JamChance+1
        bcs @symbols
        inc Jammed
        rts

        ; The weights lie end to end along 0-999. Take each from the throw in turn, and
        ; the one that makes it negative is where the throw fell.
@symbols:
        ldy #2
@reel:  ldx #0
        jsr RandomPerMille
        sec
@weight:
        lda Scratch
        sbc Weights,x
        sta Scratch
        lda Scratch+1
        sbc Weights+1,x
        sta Scratch+1
        bcc @found
        inx
        inx
        cpx #2 * SKULL
        sec                     ; for the next SBC; it leaves Z alone
        bne @weight
@found: txa
        lsr a
        sta Drawn,y
        dey
        bpl @reel
        rts
