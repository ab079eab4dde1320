"""How much to say: the search's rewards, chosen on the validation split."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from sacrebleu.metrics.chrf import CHRF

from generator.corpus import Article
from generator.neural.model import Model
from generator.templating.slots import Brief, Need, Role
from reuse_metrics import measure

# A fact that readers expect always keeps some reward, whatever the corpus would prefer.
_STEPS = {Need.WANTED: (1.0, 1.75, 2.5, 3.5, 5.0), Need.OPTIONAL: (0.0, 2.0, 3.5, 5.0)}
# With less, a village loses its district wherever the corpus seldom names one.
_FLOORS = {Role.UNIT: 3.5}
_MAX_ARTICLES = 500
_MIN_ARTICLES = 10


def tune_rewards(model: Model, validation: Sequence[Article]) -> Model:
    """One role at a time, on the items that have it."""
    briefed = [
        (brief, each.sentence)
        for each in validation[:_MAX_ARTICLES]
        if isinstance(brief := model.brief(each.facts), Brief)
    ]
    for role in Role:
        needs = [
            [slot.need for slot in brief.slots if slot.role is role and slot.need in _STEPS] for brief, _ in briefed
        ]
        affected = [pair for pair, own in zip(briefed, needs, strict=True) if own]
        if len(affected) >= _MIN_ARTICLES:
            steps = (step for step in _STEPS[max(max(needs))] if step >= _FLOORS.get(role, 0))
            engines = (model.engine.rewarding(by_role=model.engine.rewards.by_role | {role: step}) for step in steps)
            candidates = [replace(model, engine=engine) for engine in engines]
            model = max(candidates, key=lambda candidate: _merit(candidate, affected))
    return model


def _merit(model: Model, examples: Sequence[tuple[Brief, str]]) -> float:
    """Short sentences win on reuse and long ones on chrF, so it is their sum."""
    texts = [wordings[0].text if wordings else "" for wordings in model.write([brief for brief, _ in examples])]
    references = [sentence for _, sentence in examples]
    reuse = fmean(measure(text, real).score if text else 0 for text, real in zip(texts, references, strict=True))
    return 100 * reuse + float(CHRF().corpus_score(texts, [references]).score)
