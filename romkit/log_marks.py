"""The bits of a byte in a code/data log, as FCEUX has them."""

# For PRG ROM.
CODE = 0x01  # an opcode or its operand
DATA = 0x02
JUMPED_TO = 0x10  # through a pointer
POINTED_AT = 0x20  # read through one
SAMPLE = 0x40  # played by the DMC
# Bits 2 and 3 are bits 13 and 14 of the CPU's address, and bit 7 is set if that is below $8000.
SLOT_BITS = 0x8C
NO_SLOT = 0x80  # which would be $0000, so it stands for an address that is not known

# For CHR ROM.
READ_BY_THE_CPU = 0x02
