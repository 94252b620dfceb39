"""Spreading calls over threads or any other executor."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import ExitStack
from itertools import islice
from typing import Any, TypeVar

from nes6502.machine.memory import checked

Result = TypeVar("Result")

_SECONDS_BETWEEN_BATCHES = 0.25


def worker_count(workers: int | None) -> int:
    return (os.cpu_count() or 1) if workers is None else checked(workers, "workers", 4096, 1)


def as_they_finish(
    function: Callable[..., Result],
    calls: Iterable[tuple[Any, ...]],
    executor: Executor | None,
    workers: int | None,
) -> Generator[list[Result], None, None]:
    """Results in batches, a few times a second even if there are none. Close it to stop the rest.

    Without an executor the calls run on `workers` threads; with one, `workers` is about how many it
    can run at a time. Only a few are ever in memory. Each gets one more argument, for `cancel_if`.
    """
    workers = worker_count(workers)
    waiting, running, stop = iter(calls), set[Future[Result]](), None
    with ExitStack() as stack:
        if executor is None:
            executor, stop = stack.enter_context(ThreadPoolExecutor(workers)), threading.Event()
            stack.callback(stop.set)
        try:
            while True:
                for arguments in islice(waiting, 4 * workers - len(running)):
                    running.add(executor.submit(function, *arguments, stop))
                if not running:
                    return
                finished, running = wait(running, _SECONDS_BETWEEN_BATCHES, FIRST_COMPLETED)
                yield [future.result() for future in finished]
        finally:
            for future in running:
                future.cancel()


def in_order(
    calls: Iterable[Callable[[], Result]], executor: Executor, most: int, joins_in: bool
) -> Generator[Result, None, None]:
    """The results of short calls, with at most so many under way. Close it to stop the rest.

    With `joins_in`, the caller does not wait while there is a call that no thread has begun.
    """
    running = deque[tuple[Future[Result], Callable[[], Result]]]()

    def oldest() -> Result:
        for index in range(len(running) * joins_in):
            future, call = running[index]
            if not running[0][0].done() and future.cancel():
                (future := Future[Result]()).set_result(call())
                running[index] = future, call
        return running.popleft()[0].result()

    try:
        for call in calls:
            if len(running) == most:
                yield oldest()
            running.append((executor.submit(call), call))
        while running:
            yield oldest()
    finally:
        for future, _ in running:
            future.cancel()


def cancel_if(stop: threading.Event | None) -> None:
    if stop and stop.is_set():
        raise CancelledError
