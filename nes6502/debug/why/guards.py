"""Finds the branches that led to an instruction: those whose other way could have missed it."""

from collections.abc import Iterator

from nes6502.console.addresses import Address
from nes6502.console.logs import step_banks
from nes6502.core import kinds
from nes6502.debug.frame_log import Executed, FrameLog
from nes6502.debug.lookback import Lookback
from romkit.instructions import operand_of
from romkit.opcodes import OPCODES, Access, Mode

_TURNS = bytes(each.access in (Access.BRANCH, Access.CONTROL) for each in OPCODES)
_MOST_GUARDS, _MOST_TURNS = 8, 400  # for one instruction
_MOST_EXPLORED = 400  # instructions along a branch's other way
_FRAMES_BACK = 2


class Guards:
    def __init__(self, lookback: Lookback) -> None:
        self._lookback = lookback
        self._verdicts: dict[tuple[Address, bool, int], bool] = {}

    def of(self, executed: Executed) -> list[Executed]:
        """The latest first, in its routine and then in those that called that.

        A jump through a pointer counts as a branch too.
        """
        goal, found = executed.place.cpu, dict[Address, Executed]()
        for _, turn in zip(range(_MOST_TURNS), self._turns_before(executed), strict=False):
            opcode = turn.opcode
            is_guard = opcode.mode is Mode.INDIRECT or (
                opcode.access is Access.BRANCH and self._could_miss(turn, goal)
            )
            if is_guard:
                found.setdefault(turn.place, turn)
            if is_guard or opcode.mnemonic == "jsr":
                goal = turn.place.cpu
            if len(found) == _MOST_GUARDS:
                break
        return list(found.values())

    def _turns_before(self, executed: Executed) -> Iterator[Executed]:
        """Branches, jumps and calls, without the calls that had returned, back to any interrupt."""
        log, count, depth = executed.log, executed.number, -1
        first = max(log.frame - _FRAMES_BACK + 1, self._lookback.first_frame)
        while True:
            if depth >= 0 and (call := _last_as_shallow(log, count, depth)) >= 0:
                count, depth = call, -1
            if depth >= 0 or (count := log.last_among(_TURNS, count)) < 0:
                if log.frame == first:
                    return
                count = len(log := self._lookback.log_of(log.frame - 1))
            elif (turn := log.executed(count)).opcode.mnemonic in ("rts", "rti"):
                depth = log.registers_before(count + 1)["s"]
            elif turn.kind != kinds.EXECUTE or turn.opcode.mnemonic == "brk":
                return
            else:
                yield turn

    def _could_miss(self, branch: Executed, goal: int) -> bool:
        key = branch.place, is_taken(branch), goal
        if key not in self._verdicts:
            self._verdicts[key] = self._explore(branch, goal)
        return self._verdicts[key]

    def _explore(self, branch: Executed, goal: int) -> bool:
        """Whether the way that it did not go can leave, or come round, without that address."""
        console, here = self._lookback.machine.console, branch.place.cpu
        banks = step_banks(branch.banks, branch.place.offset, console.rom)
        other = here + 2 if is_taken(branch) else operand_of(branch.code, here)
        ahead, seen, gets_there = [other], set[int](), False
        while ahead:
            if (at := ahead.pop() & 0xFFFF) in seen:
                continue
            seen.add(at)
            # The end of a loop only waits its turn, so to come round to that is no miss.
            if at == goal or (at == here and other <= here):
                gets_there = True
                continue
            code = bytes(
                console.memory.peek_at(Address.through(banks, (at + byte) & 0xFFFF))
                for byte in range(3)
            )
            opcode = OPCODES[code[0]]
            is_plain_jump = opcode.mnemonic == "jmp" and opcode.mode is Mode.ABSOLUTE
            leaves = (
                opcode.access is Access.CONTROL and not is_plain_jump and opcode.mnemonic != "jsr"
            )
            if leaves or at == here or not opcode.official or len(seen) > _MOST_EXPLORED:
                return True
            ahead += [at + opcode.size] * (not is_plain_jump)
            ahead += [operand_of(code, at)] * (is_plain_jump or opcode.access is Access.BRANCH)
        return not gets_there


def is_taken(branch: Executed) -> bool:
    return bool(branch.own(kinds.IDLE_READ))


def _last_as_shallow(log: FrameLog, count: int, s: int) -> int:
    """Of the first so many instructions, the last that began with the stack that far up, or -1."""
    # As a distance, since a stack can wrap round in its page.
    return bytes((log.steps["s"][:count] - s) < 0x80).rfind(1)
