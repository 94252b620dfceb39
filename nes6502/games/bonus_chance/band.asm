; Bonus Chance in a house that cheats, after the rubber banding of Super Mario Kart.
; It looks just like smb2. `nes6502 experiment band` exposes it.

SMB2 = 1
RUBBER_BAND = 1
        include "cartridge.asm"
