; The RAM that descent adds to ../pachinko/memory.asm.

COLUMNS         = 5
ROWS            = 4
MOST_SHOTS      = 8
MOST_BOLTS      = 4

        enum BOARD_RAM_END
AimError:       dsb 1           ; the autopilot's shots are up to this many pixels out, 0-31
ReactionTime:   dsb 1           ; frames before it sees a bolt
PilotOffset:    dsb 1           ; how far out its next shot will be
Goal:           dsb 1           ; where it wants the launcher
Held:           dsb 1           ; the buttons that are down, the player's or the autopilot's

Practice:       dsb 1           ; not 0 in the wave that cannot be lost
Paused:         dsb 1
ThumpWanted:    dsb 1

Alive:          dsb 1           ; invaders
FormationX:     dsb 1           ; the centre of the first column, even once that is empty
FormationXPart: dsb 1
FormationY:     dsb 1           ; the top of the first row
Heading:        dsb 1           ; bit 7 is set for left
MarchSpeed:     dsb 1           ; 128ths of a pixel a frame
Leftmost:       dsb 1           ; from FormationX and FormationY to the last that live
Rightmost:      dsb 1
Lowest:         dsb 1
Step:           dsb 1           ; counts the formation's steps, for its legs and the bass
StepTimer:      dsb 1
BoltTimer:      dsb 1           ; frames until the House shoots
Spot:           dsb 1           ; where the launcher has kept near, for SpotFrames
SpotFrames:     dsb 1
Landed:         dsb 1           ; 1 once the House has reached the rail

BurstX:         dsb 1           ; where the last invader broke
BurstY:         dsb 1
BurstTimer:     dsb 1
ThisShot:       dsb 1           ; scratch for launcher.asm
ThisInvader:    dsb 1           ; scratch for formation.asm
PocketPaid:     dsb POCKET_COUNT

Missiles:                       ; a y of 0 is a free place in these tables
ShotY:          dsb MOST_SHOTS
BoltY:          dsb MOST_BOLTS
MISSILE_COUNT   = $ - Missiles
        ende

        enum $0500
Invaders:       dsb ROWS * COLUMNS      ; row by row from the top: one of the INVADER_ values
ShotX:          dsb MOST_SHOTS
ShotDrift:      dsb MOST_SHOTS  ; pixels a frame, sideways
BoltX:          dsb MOST_BOLTS
BoltAim:        dsb MOST_BOLTS  ; the x that it swerves to
BoltAge:        dsb MOST_BOLTS  ; in frames
        ende
