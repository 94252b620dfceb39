; Bonus Chance as in Doki Doki Panic: a plain green screen, and three cherries on reel 1.

SMB2 = 0
        include "cartridge.asm"
