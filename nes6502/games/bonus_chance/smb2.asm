; Bonus Chance as in Super Mario Bros. 2: a brighter screen, and one cherry on reel 1.

SMB2 = 1
        include "cartridge.asm"
