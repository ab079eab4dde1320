"""What the benchmarks share: a clock, the peers, the command and a served site."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

import psutil
import requests

_T = TypeVar("_T")
_GERMO = str(Path(sys.executable).with_name("germo"))


@dataclass(frozen=True)
class Bench:
    """What a run was given."""

    peers: Path | None
    corpora: Path | None
    device: str
    # How many times the usual size the stored edits and the dump are.
    scale: int

    def peer(self, job: str, argument: object, rounds: int) -> float | None:
        """The peer's median seconds for one of `peer_jobs`, now and on this machine."""
        if not self.peers:
            return None
        command = [str(self.peers), "-W", "ignore", str(Path(__file__).with_name("peer_jobs.py"))]
        order = json.dumps([job, argument, self.device, rounds])
        return float(
            median(
                json.loads(subprocess.run(command, input=order, stdout=subprocess.PIPE, text=True, check=True).stdout)
            )
        )


def seconds(job: Callable[[_T], object], inputs: Iterable[_T]) -> list[float]:
    times = []
    for each in inputs:
        start = time.perf_counter()
        job(each)
        times.append(time.perf_counter() - start)
    return times


def percentile(times: Sequence[float], share: float) -> float:
    return sorted(times)[min(int(share * len(times)), len(times) - 1)]


def duration(taken: float) -> str:
    return (
        f"{taken:,.1f} s" if taken >= 2 else f"{1000 * taken:,.{0 if taken > 0.02 else 1 if taken > 0.001 else 2}f} ms"
    )


def show(job: str, figure: str, peer: str = "", lead: str = "") -> None:
    print(f"| {job} | {figure} | {peer} | {lead} |", flush=True)


def show_time(job: str, times: Sequence[float], peer: float | None = None) -> None:
    own = median(times)
    show(job, duration(own), *((duration(peer), f"{peer / own:,.1f}") if peer else ()))


def show_rate(job: str, unit: str, own: float, peer: float | None = None) -> None:
    rates = [f"{each:,.{0 if each > 50 else 1}f} {unit}/s" for each in (own, peer) if each]
    show(job, *rates, *([f"{own / peer:,.1f}"] if peer else []))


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
def empty_home(database_url: str) -> Iterator[Path]:
    """Default settings, whatever the shell has, but with no limit on rates."""
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("GERMO_")]:
            del os.environ[name]
        os.environ.update(GERMO_HOME=home, GERMO_DATABASE_URL=database_url, GERMO_RATE_LIMITS="0")
        yield Path(home)


@contextmanager
def serving() -> Iterator[tuple[str, int]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([_GERMO, "serve", "--bind", address], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(f"http://{address}/healthz", timeout=60).raise_for_status()
                    break
                time.sleep(0.05)
            yield f"http://{address}", server.pid
        finally:
            server.terminate()
