"""What the benchmarks share: a clock, the command and a served site."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import TypeVar

import psutil
import requests

_T = TypeVar("_T")
_GERMO = str(Path(sys.executable).with_name("germo"))


def milliseconds(job: Callable[[_T], object], inputs: Iterable[_T]) -> str:
    times = []
    for each in inputs:
        start = time.perf_counter()
        job(each)
        times.append(1000 * (time.perf_counter() - start))
    return f"{median(times):,.{0 if median(times) > 10 else 2}f} ms"


def show(job: str, figure: str) -> None:
    print(f"| {job} | {figure} |", flush=True)


def germo(*arguments: object) -> bytes:
    return subprocess.run([_GERMO, *map(str, arguments)], check=True, capture_output=True).stdout


def measured(*arguments: object, cores: int | None = None) -> tuple[float, float]:
    """A command's seconds, and the most megabytes that it and its helpers held at once."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start, peak = time.perf_counter(), 0
    command = [_GERMO, *map(str, arguments)]
    with psutil.Popen(command, stdout=sys.stderr, preexec_fn=lambda: os.sched_setaffinity(0, allowed)) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 1e6


@contextmanager
def empty_home() -> Iterator[Path]:
    """Default settings, whatever the shell has."""
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("GERMO_")]:
            del os.environ[name]
        os.environ["GERMO_HOME"] = home
        yield Path(home)


@contextmanager
def serving() -> Iterator[tuple[str, int]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    start = time.perf_counter()
    with subprocess.Popen([_GERMO, "serve", "--bind", address], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(f"http://{address}/healthz", timeout=60).raise_for_status()
                    break
                time.sleep(0.05)
            show("`germo serve` until it is healthy, 2 workers", f"{time.perf_counter() - start:.1f} s")
            yield f"http://{address}", server.pid
        finally:
            server.terminate()
