"""The sizes of the record's arrays. Most are powers of two, so that a mask keeps an index in."""

PRG_BANK = 0x2000  # the least that a mapper switches
BARRIER_BYTES = 3  # at a bank's end, where an instruction always runs on the bus
CHR_BANK = 0x400
RAM_END = 0x800  # of the console's own
RAM_START = 0x6000  # of the cartridge's, to the CPU and in `nes.memory`
ROM_START = 0x8000
PRG_SIZE = 0x100000
PRG_START = 0x10000  # in `nes.memory`
LONG_START = 0x10000  # the long address of the first byte of banked RAM
NO_OFFSET = -1  # from `PRG_START`, since no bank lies there
MEMORY_SIZE = PRG_START + PRG_SIZE
FLASH_SECTOR = 0x1000
CHR_SIZE = 0x40000
SCHEDULE_SIZE = 16  # interrupts of one kind
LOG_SIZE = 0x4000
HITS_SIZE = 0x400  # enough for a write that starts OAM DMA, with DMC fetches cutting in
LOG_LIMIT = LOG_SIZE - 0x1000  # a run stops here, with room for a frame of a board's sound
PROGRAM_SIZE = 0x8000  # words of compiled expressions
MOST_SAMPLED = 0x40  # expressions at a time
MOST_TRACKED = 0x20  # bytes that a condition reads
STACK_SIZE = 0x100
CHANGES_SIZE = 0x4000  # more than the writes that fit in a frame
MOST_GENIE_CODES = 0x40

# The numbers of the cells. The first are those of `nes.memory`, by their place in it.
NO_CELL = -1
PORT_CELLS = MEMORY_SIZE  # by the CPU's address, for whatever takes a write and is no memory
OAM_CELLS = PORT_CELLS + 0x10000
PALETTE_CELLS = OAM_CELLS + 0x100
READ_BUFFER_CELL = PALETTE_CELLS + 0x20  # of $2007
NAMETABLE_CELLS = OAM_CELLS + 0x200
CHR_CELLS = NAMETABLE_CELLS + 0x1000
CELL_COUNT = CHR_CELLS + CHR_SIZE
