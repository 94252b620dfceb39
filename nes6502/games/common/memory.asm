; The RAM that the shared code uses. An enum block gives names to addresses and adds
; nothing to the ROM. The scattered addresses are Super Mario Bros. 2's own.
;
; Free for a game: $40-$EF, $0200-$04EC and $0700-$07FF.

; Zero page ($00-$FF) is quicker to reach, and only it can hold a pointer.
        enum $00
Pointer:        dsb 2           ; scratch: an address for the routine being called
Scratch:        dsb 4           ; scratch: any routine may change these
NewFrame:       dsb 1           ; the NMI handler sets it; WaitFrame waits for it
ScrollLost:     dsb 1           ; not 0 once PPUADDR has been written in this frame
PictureMask:    dsb 1           ; what FinishDrawing writes to PPUMASK
SoundWaiting:   dsb 1           ; the sound to start at the end of this frame
SoundStep:      dsb 2           ; points at the next step of the sound
SoundTimer:     dsb 1           ; frames left of this step; 0 when all is quiet
SoundVolume:    dsb 1
ReelDrawn:      dsb 3           ; the icon that each window holds now
RandomResult:   dsb 1           ; scratch for random.asm
Digits:         dsb 5           ; what SpellWord gives
        ende

        enum $29
ReelState:      dsb 3           ; 0 stopped, anything else spinning
SlotCounter:    dsb 3           ; frames left for the current icon
SlotIcon:       dsb 3           ; position on the reel, 0-7
        ende

        enum $F5
Buttons:        dsb 2           ; newly pressed in this frame (the second byte is spare)
ButtonsHeld:    dsb 1           ; down now
        ende

        enum $0602
SoundEffect:    dsb 1           ; store a sound's number here to ask for it
        ende

        enum $063B
ReelOrder:      dsb 24          ; reel r shows ReelOrder[8r + SlotIcon[r]]
        ende
