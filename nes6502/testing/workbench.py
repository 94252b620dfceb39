"""The `nes` fixture's machine, with the helpers that tests of 6502 code need."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from itertools import islice, product
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from nes6502.console.logs import Log
from nes6502.console.pad import Buttons
from nes6502.console.processor import REGISTER_NAMES
from nes6502.console.return_addresses import RTI, RTS
from nes6502.console.saved_state import State
from nes6502.core import kinds, reasons
from nes6502.core.timing import NEVER
from nes6502.errors import JamError, TimeLimitError
from nes6502.machine import Machine
from nes6502.machine.memory import Key, addresses_between, checked, locate
from nes6502.machine.playback import Playback
from nes6502.machine.snapshot import Snapshot
from nes6502.probes.checking import Checked, check, wait_out_silence
from nes6502.probes.watching import Trap, Watch
from nes6502.program.checks import HANGS, OVERRUNS, CheckTable
from nes6502.program.game import Game
from nes6502.program.presses import parse_presses
from nes6502.program.search_defaults import USUAL_FRAMES, USUAL_MEMORY
from nes6502.replay.script import Script
from nes6502.testing.journal import Journal
from nes6502.testing.timing import time_calls
from romkit.errors import Error

_NMI_DELAY = 16  # cycles: more than the instruction that it has to wait for


class RunningTest(NamedTuple):
    folder: Path  # of the test's file
    failure_file: Callable[[str], Path]  # where a failure leaves a file with this suffix
    update_screens: bool


class TimedWrite(NamedTuple):
    cycle: int  # counted from the call's first fetch, which is 0
    address: int
    value: int


class CycleRange(NamedTuple):
    least: int
    greatest: int
    least_for: dict[Key, Any]
    greatest_for: dict[Key, Any]


class Workbench(Machine):
    """A `Machine` for one test, which gets it as the fixture `nes`.

    In the examples here, that is the built-in slot machine `doki`.

    >>> nes.press("A")
    >>> assert nes.mem["ReelState:3"] == [0, 1, 1]
    """

    def __init__(self, game: Game, running_test: RunningTest | None = None) -> None:
        super().__init__(game)
        self.running_test = running_test  # a pickle leaves it behind
        self.journal = Journal(self.console)
        self._stand_ins: Mapping[int, Callable[[Workbench], object]] = {}
        self._forbidden: tuple[range, ...] = ()
        self._watch: Watch | None = None

    def replace(self, routine: Key, function: Callable[["Workbench"], object]) -> None:
        """Whenever the program enters `routine`, calls `function(nes)` and then returns.

        >>> def press_a(nes):
        ...     nes.mem["Buttons"] = 0x80
        >>> nes.replace("ReadPad", press_a)
        >>> nes.run_frames(1)
        >>> nes.mem["ReelState:3"]
        [0, 1, 1]
        """
        self._stand_ins = {
            **self._stand_ins,
            self.console.memory.code_id(locate(self.mem, routine)): function,
        }
        self._set_traps()

    def skip(self, routine: Key) -> None:
        """Makes `routine` return at once.

        >>> nes.skip("CheckStopReels")
        >>> nes.press("A")
        >>> nes.mem["ReelState:3"]  # no reel has stopped
        [1, 1, 1]
        """
        self.replace(routine, _do_nothing)

    def forbid_unwritten_reads(self, first: Key = 0, last: Key = 0xFFFF) -> None:
        """From now on, fails on a read of RAM in this range that nothing has written or poked.

        >>> nes.forbid_unwritten_reads()
        >>> nes.run_frames(60)  # this game clears its RAM when it boots
        """
        self._forbidden += (addresses_between(self.mem, first, last),)
        self._set_traps()

    def writes(self, routine: Key, **registers: Any) -> list[TimedWrite]:
        """Calls a routine, and lists its writes in order. Pushes count; dummy writes do not.

        >>> nes.mem["Buttons"] = 0x80
        >>> [(each.cycle, nes.describe(each.address)) for each in nes.writes("CheckStopReels")]
        [(19, '$0029 (ReelState)'), (25, '$0602 (SoundEffect)')]
        """
        logs: list[Log] = []
        start = self.cycles
        with self.console.logging(bus=lambda log: logs.append(log[log["kind"] == kinds.WRITE])):
            self.call(routine, **registers)
        cycles = (cycle for log in logs for cycle in log.tolist())
        return [TimedWrite(cycle - start, address, value) for cycle, address, value, *_ in cycles]

    def cycle_range(
        self,
        routine: Key,
        memory: Mapping[Key, Iterable[Any]] | None = None,
        **registers: Iterable[int],
    ) -> CycleRange:
        """Calls a routine on every combination of these pokes and registers, and times it.

        Each call starts from the present state, and the machine ends in it too.

        >>> found = nes.cycle_range("ProcessSlots", {"ReelState": [[0, 0, 0], [1, 1, 1]]})
        >>> found.least, found.greatest, found.greatest_for
        (43, 67, {'ReelState': [1, 1, 1]})
        """
        keys, go_back = list(memory or ()), partial(self.go_to, self.snapshot())
        names, values = [*keys, *registers], [*(memory or {}).values(), *registers.values()]
        for key in keys:
            if isinstance(key, str) and key.lower() in REGISTER_NAMES and key not in self.symbols:
                raise Error(f"{key} is a register, not a byte; give it as {key.lower()}=...")
        for name, each in zip(names, values, strict=True):
            if not isinstance(each, Iterable):
                raise Error(
                    f"cycle_range takes a list or a range of values for {name}, not {each!r}"
                )
        if not all(lists := list(map(list, values))):
            raise Error("cycle_range was given an input with no values")

        def named(number: int) -> dict[Key, Any]:
            return dict(zip(names, next(islice(product(*lists), number, None)), strict=True))

        def time_call(chosen: Sequence[Any]) -> int:
            go_back()
            for key, value in zip(keys, chosen, strict=False):
                self.mem[key] = value
            return self.call(
                routine, **dict(zip(registers, chosen[len(keys) :], strict=True))
            ).cycles

        cycles: list[int] = []
        try:
            is_plain = not (self._watch or self.console.latched)
            quick = time_calls(self, routine, keys, list(registers), lists) if is_plain else None
            cycles += quick or []
            # The quick way leaves off at a call that fails, which is made again for its report.
            with nullcontext() if quick is None else self.console.uncounted():
                cycles.extend(map(time_call, islice(product(*lists), len(cycles), None)))
        except (JamError, TimeLimitError, AssertionError) as error:
            error.add_note(f"The inputs were {named(len(cycles))}.")
            raise
        finally:
            go_back()
        least, greatest = min(cycles), max(cycles)
        return CycleRange(
            least, greatest, named(cycles.index(least)), named(cycles.index(greatest))
        )

    def check(self, frames: int | None = None, press: str | None = None) -> Checked:
        """Runs on, with presses such as "A@8", and gives what `nes6502 check` would find.

        >>> found = nes.check(60, press="A@8")
        >>> found.faults, found.stack.figure  # the most bytes on the stack
        ([], 5)
        """
        self._pass_a_late_nmi()
        length, script = self._checked_run(frames, press)
        if press is not None:
            script.warn_if_cut_short(length)
        playback = Playback.of_script(self, script)

        def run() -> None:
            playback.run_frames(length)
            if frames is None:
                wait_out_silence(playback)

        return check(self, run)

    def assert_fits(
        self, frames: int | None = None, press: str | None = None, slack: int = 0
    ) -> None:
        """Fails on a fault, a freeze, lag, or fewer cycles than this left in a vertical blank.

        It then goes back to the first of them, so that the failure's report opens there.

        >>> nes.assert_fits(frames=60, press="A@8", slack=500)
        """
        __tracebackhide__ = True
        self._pass_a_late_nmi()
        start, found = self.snapshot(), self.check(frames, press)
        failures = found.faults + [each for each in found.warnings if each.kind in OVERRUNS + HANGS]
        lines, cycles = list(map(str, failures)), [each.cycle for each in failures]
        if slack and found.slack and found.slack.figure < slack:
            lines.append(f"vertical blank has less than {slack} cycles to spare")
            cycles.append(found.slack.cycle)
        if lines:
            self.go_to(start)
            with self.console.uncounted():
                Playback.of_script(self, self._checked_run(frames, press)[1]).run(min(cycles))
            raise AssertionError("\n".join([*lines, *found.budget()]))

    def assert_never(
        self,
        condition: str,
        inputs: str | Iterable[Buttons] | None = None,
        frames: int = USUAL_FRAMES,
        *,
        avoid: str | None = None,
        every: int = 1,
        memory: int | str = USUAL_MEMORY,
        executor: Executor | None = None,
        workers: int | None = None,
    ) -> None:
        """Fails unless it can prove that no run of these inputs makes the condition true, or jams.

        It goes to the end of the shortest run that does, so that the failure's report opens there.
        The arguments are as for `nes6502.lab.search`.

        >>> nes.assert_never("[Lives] > 3", inputs="none,A", frames=7)
        """
        __tracebackhide__ = True
        # Most suites have no use for the lab.
        from nes6502.lab.input_search.goal import Goal
        from nes6502.lab.input_search.searcher import Searcher
        from nes6502.lab.input_search.slips import likely_slips

        goal = Goal.of(self, inputs, condition, avoid, every=every, frames=frames, memory=memory)
        if slip := next(likely_slips(self, goal), None):
            raise AssertionError(slip)
        searcher = Searcher(self, goal)
        try:
            searcher.run(executor, workers)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(searcher.result().verdict) from None
        result = searcher.result()
        if run := result.run or result.jam:
            with self.console.uncounted():
                run.play_on(self)
            headline = "can come true" if result.run else "may never be true, but the CPU can jam"
            raise AssertionError(f"{condition} {headline}\n{result}")
        if not result.exhaustive:
            raise AssertionError(
                f"{condition} was not ruled out, since the search did not finish\n{result}"
            )

    def _pass_a_late_nmi(self) -> None:
        """One that calls have held up may miss vertical blank, through no fault of the game."""
        if self.console.cpu.interrupt_due == "nmi" and self.console.cycles_into_frame > _NMI_DELAY:
            self.run_frames(1)

    def _checked_run(self, frames: int | None, press: str | None) -> tuple[int, Script]:
        usual = self.game.description.check or CheckTable()
        script = Script(parse_presses(usual.press if press is None else press))
        if frames is None:
            frames = usual.frames_for(script.frames, is_its_own=press is None)
        return checked(frames, "frames", lowest=1), script

    def assert_screen(self, picture: str | PathLike[str]) -> None:
        """Compares the screen with a PNG, found from the test's folder. See `--nes-update`.

        >>> nes.assert_screen("title.png")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        AssertionError: ...title.png does not exist. Run pytest with --nes-update to save ...
        """
        __tracebackhide__ = True
        from nes6502.testing.screens import compare_screen

        if not self.running_test:
            raise Error("a machine that has been pickled no longer knows its test's folder")
        folder, failure_file, update = self.running_test
        if mismatch := compare_screen(self.screen(), folder / picture, failure_file, update):
            raise AssertionError(mismatch)

    def fork(self) -> Self:
        other = super().fork()
        other.running_test = self.running_test
        return other

    def reset(self) -> None:
        stretch = self.journal.begin((0, 0), "reset")
        super().reset()
        stretch.end = self.cycles

    def save(self) -> State:
        state = super().save()
        state.past = self.journal.past
        return state

    def restore(self, state: State) -> None:
        super().restore(state)
        self.journal.go_to(getattr(state, "past", None))  # an earlier release's pickle has none

    def snapshot(self) -> Snapshot:
        state, frozen, unwritten, *_ = super().snapshot()
        state.past = self.journal.past
        return Snapshot(state, frozen, unwritten, self._stand_ins, self._forbidden)

    def go_to(self, snapshot: Snapshot) -> None:
        super().go_to(snapshot)
        self.journal.go_to(getattr(snapshot.state, "past", None))
        if (traps := (snapshot.stand_ins, snapshot.forbidden)) != (
            self._stand_ins,
            self._forbidden,
        ):
            self._stand_ins, self._forbidden = traps
            self._set_traps()

    def _set_traps(self) -> None:
        traps = [Trap(kinds.UNWRITTEN_READ, span) for span in self._forbidden]
        traps += [Trap.on_code(id) for id in self._stand_ins]
        self._watch = Watch(self, traps) if traps else None

    def advance(self, stop_cycle: int, stop_frame: int, held: tuple[int, int]) -> int:
        __tracebackhide__ = True
        console = self.console
        while True:
            stand_in = self._stand_ins and self._stand_ins.get(
                self.console.memory.code_id(self.regs.pc)
            )
            if stand_in and not console.cpu.interrupt_due:
                self._stand_in_with(stand_in)
                reason = self._return(held)
            else:
                reason = self._stretch(stop_cycle, stop_frame, held)
            if reason == reasons.HIT:
                reason = console.reason_besides_a_hit()
            if reason != reasons.DONE or self.cycles >= stop_cycle or self.frame >= stop_frame:
                return reason

    def _stand_in_with(self, function: Callable[["Workbench"], object]) -> None:
        """A function of C has to take its arguments off the C stack, and may give a result."""
        __tracebackhide__ = True
        if not self.game.c:
            function(self)
            return
        from nes6502.machine.in_c import briefly, give_result

        c, entry = self.game.c.program, self.mem.place(self.regs.pc)
        taken = c.taken_by(entry, self.regs.y)
        if taken is None:
            where = self.describe(self.regs.pc)
            raise Error(
                f"the parameters of {where} are not certain, so nothing can stand in for it"
            )
        if isinstance(result := function(self), Integral | str | dict):  # a mock gives a mock
            briefly(give_result, self, entry, result)
        if taken and c.stack_pointer is not None:
            self.write_word(c.stack_pointer, (self.read_word(c.stack_pointer) + taken) & 0xFFFF)

    def _return(self, held: tuple[int, int]) -> int:
        """Runs an RTS, or an interrupt's RTI, in place of the instruction at PC."""
        marks, s = self.console.cpu.pushed_by(), self.regs.s
        is_handler = marks[(s + 2) & 0xFF] in (kinds.BREAK, kinds.IRQ, kinds.NMI)
        stretch = self.journal.begin(held, opcode := RTI if is_handler else RTS)
        try:
            with self.console.memory.opcode_at(self.regs.pc, opcode):
                return self.console.run(0, NEVER, held)
        finally:
            stretch.end = self.console.cycles

    def _stretch(self, stop_cycle: int, stop_frame: int, held: tuple[int, int]) -> int:
        __tracebackhide__ = True
        stretch = self.journal.begin(held)
        try:
            if not self._watch:
                return self.console.run(stop_cycle, stop_frame, held)
            with self._watch.armed():
                reason = self.console.run(stop_cycle, stop_frame, held)
        finally:
            stretch.end = self.console.cycles
        for hit in self._watch.hits() if reason == reasons.HIT else ():
            if hit.trap < len(self._forbidden):
                reader, address = self.describe(hit.pc), self.describe(hit.address)
                raise AssertionError(f"{reader} read {address}, which has never been written")
        return reason


def _do_nothing(_: Workbench) -> None:
    """What a skipped routine does. Unlike a lambda, it can be pickled."""
