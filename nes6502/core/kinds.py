"""Kinds of thing that happen, as logs and traps tell them apart."""

# Bus cycles. Those from WRITE on are writes.
FETCH = 0  # an opcode or its operand
READ = 1
IDLE_READ = 2  # a dummy read of the zero page, the stack or the instruction's own bytes
DUMMY_READ = 3  # any other, which might reach a port
WRITE = 4
DUMMY_WRITE = 5

EXECUTE = 6  # an instruction is about to start
UNWRITTEN_READ = 7
NEW_CODE = 12  # one that is not in the code/data log is

# What pushed a return address. `pushed_by` holds one of these at the address's low byte.
CALL = 8
BREAK = 9
IRQ = 10
NMI = 11
FROM_BANK = 0x80  # at the high byte it holds this, plus the 8 KiB bank that the address lay in
