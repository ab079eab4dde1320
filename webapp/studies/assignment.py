"""Who gets which tasks. It follows from the study's seed and the participant's number alone."""

import random
from collections.abc import Sequence
from typing import TypeVar

_Task = TypeVar("_Task")


def assign(units: Sequence[Sequence[_Task]], sources: Sequence[str], each: int, seed: int, number: int) -> list[_Task]:
    """`units` hold one task a condition, and `sources` say of what sort each unit is.

    Participants take consecutive stretches of one ring of the units, so that no unit is done twice before all are
    done once. Sorts are spread evenly around the ring, and conditions rotate along it and with each lap.
    """
    dice = random.Random(seed)
    places: list[tuple[float, int, int]] = []
    for source in sorted(set(sources)):
        members = [index for index, own in enumerate(sources) if own == source]
        dice.shuffle(members)
        places += [((rank + 0.5) / len(members), rank, index) for rank, index in enumerate(members)]
    ring = [(rank, units[index]) for _, rank, index in sorted(places)]
    tasks = []
    for step in range(number * each, (number + 1) * each):
        lap, place = divmod(step, len(ring))
        rank, unit = ring[place]
        tasks.append(unit[(rank + lap) % len(unit)])
    random.Random(f"{seed} {number}").shuffle(tasks)
    return tasks
