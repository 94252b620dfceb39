; The two routines that run the reels, byte for byte as in Doki Doki Panic
; and Super Mario Bros. 2. Retro Game Mechanics Explained described them.
;
; They run from cartridge RAM, as they did there. So they are assembled for
; $7DC4, kept in the ROM, and copied into place at power-on.

SOUND_STOP      = 4

InstallReelRoutines:
        ldx #REEL_ROUTINES_SIZE - 1
@copy:  lda ReelRoutinesInRom,x
        sta CheckStopReels,x
        dex
        bpl @copy
        rts

ReelRoutinesInRom:
        base $7DC4              ; labels count from here; the bytes stay in ROM

; If A has just been pressed, stops the leftmost reel that still spins.
; No byte says whose turn it is, so reels may stop in any order.
CheckStopReels:
        lda Buttons             ; A is bit 7, which loading copies into N
        bpl @done               ; N clear: no new press
        ldx #0                  ; start from the left
@look:  lda ReelState,x
        bne @stop               ; this one is spinning
        inx
        cpx #3
        bcc @look               ; carry is clear while X < 3
@done:  rts
@stop:  lda #0
        sta ReelState,x         ; it stops dead: no slip, no luck
        lda #SOUND_STOP
        sta SoundEffect
        rts

; Moves each spinning reel on by one frame.
ProcessSlots:
        ldx #2                  ; right to left: counting down needs no CPX
@reel:  lda ReelState,x
        beq @next               ; stopped
        dec SlotCounter,x
        bne @next               ; this icon still has frames left
        lda #4                  ; the next icon gets four frames
        sta SlotCounter,x
        dec SlotIcon,x          ; positions run backwards: 7, 6, ... 0
        bpl @next
        lda #7                  ; 0 - 1 is $FF, or negative: go round again
        sta SlotIcon,x
@next:  dex
        bpl @reel               ; until X drops from 0 to $FF
        rts

REEL_ROUTINES_SIZE = $ - CheckStopReels

; The 4 of "lda #4" is a byte of RAM like any other. Store another number
; there, from a game or from the debugger, and the reels change speed.
        enum ProcessSlots + 11
FramesPerIcon:  dsb 1
        ende

        base ReelRoutinesInRom + REEL_ROUTINES_SIZE
