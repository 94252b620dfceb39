; The game's RAM. Numbers of two bytes have the low byte first.

RULES_SIZE      = 9
LINE_WIDTH      = 26
DRUM_ROWS       = 8

; What the odds are worked out from. Poke these, and the engine and the card follow.
        enum $40
Machine:        dsb 1           ; its row in the table, 0-6
Charms:         dsb 3           ; how many are held, for star, diamond and skull
WeightCap:      dsb 1           ; the weight at which the engine stops adding charms
SETTINGS_SIZE = $ - Machine
SettingsInUse:  dsb SETTINGS_SIZE

Rules:                          ; a copy of the machine's row: see machines.asm
Interval:       dsb 1
JamChance:      dsb 2
BaseWeights:    dsb 3
Notch:          dsb 1
LuckGain:       dsb 1
Leak:           dsb 1

SpinTenths:     dsb 1           ; the engine's interval, never under the floor
Weights:        dsb 6           ; the engine's weights with charms, each out of 1,000
CardTenths:     dsb 1           ; what the card says
CardJam:        dsb 2
CardWeights:    dsb 6

Phase:          dsb 1           ; one of the PHASE_ values in round.asm
Frames:         dsb 1           ; counts up, for things that blink
TenthTimer:     dsb 1           ; frames left of this tenth of a second
RoundTimer:     dsb 2           ; tenths of a second left in the round
Round:          dsb 1
Score:          dsb 2           ; for this round
Luck:           dsb 1           ; the gauge, 0-100
LuckHundredths: dsb 1
Choice:         dsb 1           ; the charm under the cursor

SpinTimer:      dsb 1           ; tenths of a second until the next spin
SpinCount:      dsb 1
SpinStage:      dsb 1           ; one of the STAGE_ values in spin.asm
LandTimer:      dsb 1           ; frames before the next reel may land
Jammed:         dsb 1           ; 1 if the draw jammed
Drawn:          dsb 3           ; otherwise, its three symbols
Jackpot:        dsb 1           ; 1 if a full gauge made them a triple
Result:         dsb 1           ; one of the RESULT_ values in spin.asm
Prize:          dsb 1           ; the points that it scored
Notched:        dsb 1           ; 1 if the notch raised it
ResultTimer:    dsb 1           ; frames left of flashing and shaking

Cap:            dsb 2           ; these seven are the working of odds.asm
Mix:            dsb 6
Share:          dsb 2
RoomBefore:     dsb 2
RoomAfter:      dsb 2
Quotient:       dsb 2
Remainder:      dsb 2

ScreenShown:    dsb 1           ; from here on, the picture's notes
RackLit:        dsb 1           ; the cabinet that is lit on the screen
ColoursShown:   dsb 1
ColoursWanted:  dsb 1
NextLine:       dsb 1           ; how far into the table of lines we are
LinePlaces:     dsb 4           ; where Line and OtherLine go in the tile map
Blank:          dsb 1           ; how far along Line the blanks have been filled
DrumStale:      dsb 3           ; not 0 if the drum must be drawn again
DrumLit:        dsb 3           ; not 0 if it stands still, in its own colours
DrumTiles:      dsb 3 * DRUM_ROWS       ; the first tile of each row of each drum
Tip:            dsb 1           ; the line of the glossary whose turn it is
TipTimer:       dsb 1
MACHINE_RAM_END = $
        ende

        enum $0200
Line:           dsb LINE_WIDTH
OtherLine:      dsb LINE_WIDTH
BestLow:        dsb 7           ; each machine's best round
BestHigh:       dsb 7
        ende
