"""Sharing work out among processes, on this machine or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from generator.errors import InputError

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_PATIENCE_SECONDS = 60.0


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def end_with_parent(parent: int) -> None:
    """A parent that is killed cannot stop its children, so they watch it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class Pool:
    """With no executor, the work is done in this process."""

    executor: Executor | None = None
    width: int = 1
    # Raises if waiting any longer is hopeless.
    check: Callable[[], object] = lambda: None

    def map(self, work: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[_Result]:
        """In order, and drawing only a few tasks ahead, where `Executor.map` would draw them all."""
        if not self.executor:
            yield from map(work, tasks)
            return
        waiting = deque[Future[_Result]]()
        for task in tasks:
            waiting.append(self.executor.submit(work, task))
            if len(waiting) > 2 * self.width:
                yield self._result(waiting.popleft())
        yield from map(self._result, waiting)

    def _result(self, future: Future[_Result]) -> _Result:
        while not wait([future], _PATIENCE_SECONDS).done:
            self.check()
        return future.result()


@contextmanager
def local_pool(width: int) -> Iterator[Pool]:
    if width < 2:
        yield Pool()
        return
    context = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(width, context, _start_helper, (os.getpid(),)) as executor:
            try:
                yield Pool(executor, width)
            except BaseException:
                # Leaving the executor would wait for all that they have been given.
                for helper in multiprocessing.active_children():
                    helper.terminate()
                raise
    except BrokenExecutor as error:
        raise InputError("A helper process was killed, most likely for memory. Use fewer --workers.") from error


@contextmanager
def dask_pool(scheduler: str) -> Iterator[Pool]:
    """Tasks carry their own input, so the workers need Germo installed but no shared disk."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--scheduler needs Dask. In Germo's folder, run: pip install '.[dask]'") from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}. Start one, or check the address.") from error

    def threads() -> int:
        if not (count := int(sum(client.nthreads().values()))):  # type: ignore[no-untyped-call]
            raise InputError(f"The Dask scheduler at {scheduler} has no workers. Start some with `dask worker`.")
        return count

    with client:
        try:
            yield Pool(client.get_executor(pure=False), threads(), threads)  # type: ignore[no-untyped-call]
        except (KilledWorker, CancelledError, ConnectionError, ImportError) as error:
            mend = "Check that it is up, and that its workers have this Germo and enough memory."
            raise InputError(f"The Dask cluster at {scheduler} failed ({type(error).__name__}). {mend}") from error


def _start_helper(parent: int) -> None:
    # Ctrl-C reaches the whole group, and is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(parent)
