"""Progress and tables on a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from generator.progress import Epoch, Stage, Step, Watcher


@contextmanager
def progress_bar() -> Iterator[Watcher]:
    """On standard error. Where that is no terminal it says nothing but its log, so an error stays one line."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)
        stage: Stage | None = None

        def show(event: Step | Epoch | str) -> None:
            nonlocal task, stage
            if not isinstance(event, Step):
                console.print(str(event))
                return
            if event.stage is not stage or not event.done:
                bar.remove_task(task)
                task, stage = bar.add_task(event.stage, total=None), event.stage
            bar.update(task, completed=event.done, total=event.total)

        yield show


def table(rows: Iterable[Sequence[object]], names: int = 1) -> str:
    """The first `names` columns stand to the left, and the figures to the right."""
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if at < names else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    )
