; What opens the machines, and how the battery keeps it.
;
; No byte says that a machine is open: it is if its record has reached its goal. The rack's
; progress lines read the same two numbers.

SAVE_VERSION    = 1
NEWS_FRAMES     = 240

; In the order of Records, for the machines after the first. The last three are secrets.
Goals:
TollGoal:       dw 6
JackpotGoal:    dw 15
KillGoal:       dw 800
JamGoal:        dw 2
StillGoal:      dw 15
SpinGoal:       dw 10
FIRST_SECRET    = 4

Mark:   db "PIT", SAVE_VERSION

; In: X = a machine. Out: carry is set if it can be played. Keeps X.
IsOpen:
        ifdef START_MACHINE
        cpx #START_MACHINE
        bne IsEarned
        rts
        endif
; The same, leaving aside a machine that is only lent.
IsEarned:
        cpx #0
        beq @done               ; CPX has set carry
        txa
        asl a
        tay
        lda Records-2,y
        cmp Goals-2,y
        lda Records-1,y
        sbc Goals-1,y
@done:  rts

; In: A = a number, X = how far into Records the one is that it may beat. Keeps Y.
RaiseRecord:
        cmp Records,x
        bcc @done
        pha
        lda Demo                ; the demo earns nothing
        cmp #1
        pla
        bcs @done
        sta Records,x
@done:  rts

; In: X = how far into Records the one is that goes up by 1. It stops at 65,535. Keeps Y.
CountRecord:
        lda Demo
        bne @done
        inc Records,x
        bne @done
        inc Records+1,x
        bne @done
        dec Records,x
        dec Records+1,x
@done:  rts

; Keeps X and Y.
NoteKill:
        inc Kills
        bne @records
        inc Kills+1
@records:
        txa
        pha
        ldx #AllKills - Records
        jsr CountRecord
        inc SpinKills
        lda SpinKills
        ldx #MostInASpin - Records
        jsr RaiseRecord
        pla
        tax
        rts

; A spin has its result.
NoteSpin:
        lda #0
        sta SpinKills
        ldx Result
        cpx #RESULT_JAM
        beq @jam
        sta JamsInARow
        cpx #RESULT_JACKPOT
        bne @done
        ldx #Jackpots - Records
        jmp CountRecord
@jam:   inc JamsInARow
        lda JamsInARow
        ldx #MostJams - Records
        jmp RaiseRecord
@done:  rts

; Call once a frame. It announces a machine that has opened, and saves what has changed.
KeepProgress:
        lda Opened
        pha
        jsr CountOpen
        pla
        cmp Opened
        bcs @save
        lda #NEWS_FRAMES
        sta NewsTimer
@save:  ldx #2 * RECORD_COUNT - 1
@byte:  lda Records,x
        cmp SavedRecords,x
        bne SaveProgress
        dex
        bpl @byte
        rts

CountOpen:
        lda #0
        sta Opened
        ldx #MACHINE_COUNT - 1
@machine:
        jsr IsOpen
        bcc @next
        inc Opened
@next:  dex
        bpl @machine
        rts

SaveProgress:
        ldx #3
@mark:  lda Mark,x
        sta SaveMark,x
        dex
        bpl @mark
        ldx #2 * RECORD_COUNT - 1
@byte:  lda Records,x
        sta SavedRecords,x
        dex
        bpl @byte
        jsr SumSave
        sta SaveSum
        sty SaveSum+1
        rts

; Out: A = the sum of the save's bytes, and Y = the sum of those sums along the way, which
; also tells if two have changed places.
SumSave:
        lda #0
        tay
        ldx #SaveSum - Save - 1
@byte:  clc
        adc Save,x
        sta Scratch
        tya
        clc
        adc Scratch
        tay
        lda Scratch
        dex
        bpl @byte
        rts

; Call once, with Records cleared. RAM that was never written tends to hold a pattern of one
; value or two, which is no damage.
LoadProgress:
        ifndef START_MACHINE
        jsr SumSave
        cmp SaveSum
        bne @unsound
        cpy SaveSum+1
        bne @unsound
        ldx #3
@mark:  lda SaveMark,x
        cmp Mark,x
        bne @unsound
        dex
        bpl @mark
        ldx #2 * RECORD_COUNT - 1
@byte:  lda SavedRecords,x
        sta Records,x
        dex
        bpl @byte
        jmp CountOpen

@unsound:
        ldx #SAVE_SIZE - 1
        ldy Save                ; Y is to be the second value, once one is met
@blank: lda Save,x
        cmp Save
        beq @next
        cpy Save
        bne @second
        tay
@second:
        sty Scratch
        cmp Scratch
        bne @damaged
@next:  dex
        bne @blank
        beq @afresh             ; always taken
@damaged:
        inc SaveWasDamaged
@afresh:
        endif
        jsr SaveProgress
        jmp CountOpen
