"""How likely a first sentence is to name one of an item's several classes or occupations.

A logistic regression over the value, the values beside it and the item's other properties: an actor who is
also a biologist, and has a doctoral advisor, is seldom introduced as an actor.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from generator.wikidata.entities import Entity

Features = dict[str, float]

_EPOCHS, _STEP = 6, 0.4
_NEGLIGIBLE = 0.04
# Properties that show an occupation to be a career, by its English head. A corpus is too small to teach them all.
_SIGNS = {
    head: signs
    for heads, signs in {
        "politician statesperson": "P39 P102",
        "singer composer musician pianist violinist guitarist rapper singer-songwriter": "P264 P412 P1303",
        "player competitor athlete cyclist boxer swimmer": "P54 P413 P641 P1344 P1532",
        "physicist chemist mathematician biologist engineer economist": "P101 P184 P185",
        "painter sculptor": "P135 P6379",
        "officer leader": "P241 P410 P607",
    }.items()
    for head in heads.split()
}


def english_head(value: Entity) -> str:
    """ "Actor" for a film actor or a stage actor."""
    term = value.label(["en"])
    return term.value.rpartition(" ")[2] if term else value.id


def features(item: Entity, values: Sequence[Entity]) -> list[Features]:
    """Those of each value."""
    # External identifiers, which make up most of a live item, have high numbers and say little here.
    properties = [each for each in item.properties if len(each) <= 5]
    rows = []
    for value in values:
        others = [each.id for each in values if each is not value]
        row = {value.id: 1.0, f"one of {min(len(values), 8)}": 1.0}
        row["kin"] = min(3, sum(english_head(each) == english_head(value) for each in values) - 1) / 2
        row["signs"] = min(2, sum(each in properties for each in _SIGNS.get(english_head(value), "").split()))
        row |= {f"{value.id} beside {other}": len(others) ** -0.5 for other in others}
        rows.append(row | {f"{value.id} with {each}": len(properties) ** -0.5 for each in properties})
    return rows


def salience(row: Features, weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weights.get(name, 0.0) * amount for name, amount in row.items())))


def learn_salience(examples: Iterable[tuple[Features, bool]]) -> dict[str, float]:
    """By AdaGrad, which gives the many rare features steps as long as the few common ones."""
    examples = list(examples)
    weights: dict[str, float] = defaultdict(float)
    squares: dict[str, float] = defaultdict(lambda: 1.0)
    for _ in range(_EPOCHS):
        for row, is_named in examples:
            error = is_named - salience(row, weights)
            for name, amount in row.items():
                squares[name] += (error * amount) ** 2
                weights[name] += _STEP * error * amount / math.sqrt(squares[name])
    return {name: round(weight, 2) for name, weight in sorted(weights.items()) if abs(weight) > _NEGLIGIBLE}
