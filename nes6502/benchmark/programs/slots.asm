; The two slot routines, frame after frame with no wait, and a press every few frames.

        include "../../games/common/memory.asm"

        jsr InstallReelRoutines
Spin:   lda #1
        sta ReelState
        sta ReelState+1
        sta ReelState+2
Turn:   lda Scratch
        clc
        adc #23
        sta Scratch
        lda #0
        ror a                   ; the carry is button A
        sta Buttons
        jsr CheckStopReels
        jsr ProcessSlots
        lda ReelState+2
        bne Turn
        beq Spin

        include "../../games/common/reel_routines.asm"
