"""Compiling what the cache lacks: once for programs that start together, and on two cores."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator
from importlib import import_module

from nes6502.core.jit.entry_points import EntryPoint, tell_of_compiling

_LONGEST_WAIT = 120  # seconds


def load(entry: EntryPoint[...], beside: EntryPoint[...] | None = None) -> int:
    """Gives its address. If both have to be compiled, another process compiles `beside`.

    That one comes over through the cache, so if the process fails or hangs it is compiled here.
    """
    with contextlib.ExitStack() as stack:
        if not entry.is_ready:
            stack.enter_context(_turn_to_compile(entry))
        if beside and not (entry.is_ready or beside.is_ready) and (os.cpu_count() or 1) > 1:
            stack.enter_context(_compiled_elsewhere(beside))
        address = entry.address
    if beside:
        load(beside)
    return address


@contextlib.contextmanager
def _turn_to_compile(entry: EntryPoint[...]) -> Iterator[None]:
    """Of programs that start together, as pytest's workers do, one compiles for them all."""
    import filelock

    lock = filelock.FileLock(entry.file.with_suffix(".lock"))
    # With no lock, or after the wait, it compiles for itself.
    with contextlib.suppress(OSError, NotImplementedError):
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            tell_of_compiling()  # to a person, this wait is the compile
            lock.acquire(_LONGEST_WAIT)
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def _compiled_elsewhere(entry: EntryPoint[...]) -> Iterator[None]:
    from subprocess import TimeoutExpired

    from nes6502.core.jit.helpers import start_helper

    arguments = entry.function.__module__, entry.name, str(os.getpid())
    with start_helper(__name__, _compile.__name__, *arguments) as helper:
        try:
            yield
            with contextlib.suppress(TimeoutExpired):
                helper.wait(_LONGEST_WAIT)
        finally:
            helper.kill()


def _compile(module: str, name: str, parent: str) -> None:
    def end_with_the_parent() -> None:
        # Not by reading a pipe: on Windows that blocks the loading of SciPy's DLLs (numpy #24290).
        while os.getppid() == int(parent):
            time.sleep(0.2)
        os._exit(1)

    if sys.platform != "win32":  # there an orphan gets no new parent, so it fills the cache first
        threading.Thread(target=end_with_the_parent, daemon=True).start()
    getattr(import_module(module), name).compile()
