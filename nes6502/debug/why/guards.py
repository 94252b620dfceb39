"""Finds the branches that led to an instruction: those whose other way could have missed it."""

from collections.abc import Callable, Iterator

from nes6502.console.addresses import Address
from nes6502.console.logs import step_banks
from nes6502.core import kinds
from nes6502.debug.frame_log import Executed, FrameLog
from nes6502.debug.lookback import Lookback
from romkit.instructions import operand_of
from romkit.opcodes import OPCODES, Access, Mode

_TURNS = bytes(each.may_jump for each in OPCODES)
_MOST_GUARDS, _MOST_TURNS = 8, 400  # for one instruction
_MOST_EXPLORED = 400  # instructions along a branch's other way
_FRAMES_BACK = 2
_OUT = -1  # stands for a return, or for wherever code cannot be followed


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
            self._verdicts[key] = self._judge(branch, goal)
        return self._verdicts[key]

    def _judge(self, branch: Executed, goal: int) -> bool:
        console, here = self._lookback.machine.console, branch.place.cpu
        banks = step_banks(branch.banks, branch.place.offset, console.rom)

        def read(at: int) -> bytes:
            places = (Address.through(banks, (at + byte) & 0xFFFF) for byte in range(3))
            return bytes(map(console.memory.peek_at, places))

        target = operand_of(branch.code, here)
        way, other = (target, here + 2) if is_taken(branch) else (here + 2, target)
        reached = _reachable(read, other, goal)
        if _OUT in reached or goal not in reached:
            return True
        if here not in reached or target <= here:
            return False
        # It can come round again without the goal. That is a miss if the goal is in the same loop,
        # as in a main loop, which has no way out, or if this branch is what ends the loop.
        return here in _reachable(read, goal, here) or here not in _reachable(read, way, goal)


def _reachable(read: Callable[[int], bytes], start: int, end: int) -> set[int]:
    """The instructions that can run from `start` without passing `end`, and perhaps `_OUT`."""
    ahead, seen = [start], set[int]()
    while ahead and len(seen) < _MOST_EXPLORED:
        if (at := ahead.pop()) in seen:
            continue
        seen.add(at)
        if at in (end, _OUT):
            continue
        opcode = OPCODES[(code := read(at))[0]]
        if opcode.mnemonic == "jmp" and opcode.mode is Mode.ABSOLUTE:
            ahead.append(operand_of(code, at))
        elif not opcode.official or (opcode.access is Access.CONTROL and opcode.mnemonic != "jsr"):
            ahead.append(_OUT)
        else:
            ahead.append((at + opcode.size) & 0xFFFF)
            ahead += [operand_of(code, at)] * (opcode.access is Access.BRANCH)
    return seen | {_OUT} if ahead else seen


def is_taken(branch: Executed) -> bool:
    return bool(branch.own(kinds.IDLE_READ))


def _last_as_shallow(log: FrameLog, count: int, s: int) -> int:
    """Of the first so many instructions, the last that began with the stack that far up, or -1."""
    # As a distance, since a stack can wrap round in its page.
    return bytes((log.steps["s"][:count] - s) < 0x80).rfind(1)
