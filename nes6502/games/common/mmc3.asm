; The ports of mapper 4, the MMC3.

        enum $8000
BANK_SELECT:    dsb 1
BANK_DATA:      dsb 1
        ende
MIRRORING       = $A000
RAM_CONTROL     = $A001
IRQ_LATCH       = $C000         ; the lines to count, from the next time that it runs out
IRQ_RELOAD      = $C001
IRQ_OFF         = $E000         ; also acknowledges one
IRQ_ON          = $E001
