"""Writing a file or a folder whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from generator.errors import InputError

_MENDS = {errno.ENOSPC: "The disk is full: free some space", errno.EDQUOT: "The quota is used up: free some space"}


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names the cause and the mend of a failure to write."""
    try:
        yield
    except OSError as error:
        mend = _MENDS.get(error.errno or 0, "Check the path and its permissions")
        raise InputError(f"{path}: cannot be written ({error.strerror or error}). {mend}, then try again.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if the block succeeds."""
    scratch = beside(path, "partial")
    with writing(path):
        try:
            yield scratch
            with scratch.open("rb") as written:
                os.fsync(written.fileno())
            scratch.replace(path.resolve())
        finally:
            with suppress(OSError):
                scratch.unlink()


def beside(folder: Path, purpose: str) -> Path:
    """A hidden place on the same disk, where the next attempt at this folder will look too."""
    folder = folder.resolve()
    return folder.with_name(f".{folder.name}.{purpose}")


def check_replaceable(folder: Path, own_files: Set[str], kind: str) -> None:
    """Refuse before the work what could otherwise only be refused after it."""
    with writing(folder):
        folder.resolve().parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder.resolve().parent).close()
        names = {each.name for each in folder.iterdir()} if folder.exists() else set()
    if not names <= own_files:
        raise InputError(f"{folder}: holds files that are not a {kind}'s. Choose a new or empty folder.")


@contextmanager
def staged(folder: Path, own_files: Set[str], kind: str) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` if the block succeeds."""
    check_replaceable(folder, own_files, kind)
    scratch = beside(folder, "partial")
    # A process that was killed left its own behind.
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        with writing(folder):
            (scratch / "new").mkdir(parents=True)
            yield scratch / "new"
            check_replaceable(folder, own_files, kind)
            if folder.exists():
                folder.resolve().rename(scratch / "replaced")
            (scratch / "new").rename(folder.resolve())
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
