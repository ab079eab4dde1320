"""Where the network runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from generator.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    """ "auto" is CUDA when there is a GPU, and the CPU otherwise."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (not index or index.isdecimal())):
        raise InputError(f"There is no device {name[:20]!r}. Use auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise InputError(f"PyTorch finds no GPU {name} here. Use --device cpu, or install a CUDA build of torch.")
    return torch.device(name)


def describe_devices() -> str:
    gpus = [torch.cuda.get_device_name(number) for number in range(torch.cuda.device_count())]
    return f"torch {torch.__version__} finds {', '.join(gpus) or 'no GPU, so training uses the CPU'}"


@contextmanager
def gpu_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        mend = "Lower --batch-size or --hidden-size, free the GPU, or use --device cpu."
        raise InputError(f"The GPU has too little free memory. {mend}") from error


def use_threads(count: int | None) -> None:
    if count:
        torch.set_num_threads(count)
