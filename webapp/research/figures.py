"""The dashboard's numbers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from reuse_metrics import Category
from reuse_metrics.statistics import wilson_interval
from webapp.research.edits import KEPT
from webapp.research.selection import Selection
from webapp.tables import TALLIED_BY, FinishedEdit, StoredSummary

_PROPERTIES_SHOWN = 15


@dataclass
class Tally:
    """Edits with no sentence behind them are counted, but stay out of the shares and means."""

    edits: int = 0
    declined: int = 0
    categories: Counter[str] = field(default_factory=Counter)
    score_sum: float = 0
    unmodified_sum: float = 0

    def add(
        self, category: str | None, count: int, scores: float | None, unmodified: float | None, *, had_model: bool
    ) -> None:
        self.edits += count
        if category:
            self.categories[category] += count
            self.score_sum += scores or 0
            self.unmodified_sum += unmodified or 0
        elif had_model:
            self.declined += count

    @property
    def scored(self) -> int:
        return self.categories.total()

    def share(self, category: str) -> tuple[float, float, float] | None:
        """With the ends of its 95% interval."""
        count = self.categories[category]
        return (count / self.scored, *wilson_interval(count, self.scored)) if self.scored else None

    @property
    def mean_score(self) -> float | None:
        return self.score_sum / self.scored if self.scored else None

    @property
    def mean_unmodified(self) -> float | None:
        return self.unmodified_sum / self.scored if self.scored else None

    def flat(self) -> dict[str, object]:
        row: dict[str, object] = {"edits": self.edits, "scored": self.scored, "declined": self.declined}
        for category in Category:
            name, shares = category.lower(), self.share(category) or (None, None, None)
            row |= {name: self.categories[category]} | dict(
                zip((f"{name}_share", f"{name}_low", f"{name}_high"), shares, strict=True)
            )
        return row | {"mean_score": self.mean_score, "mean_unmodified": self.mean_unmodified}


@dataclass
class Figures:
    overall: Tally
    groups: dict[str, Tally]
    months: dict[str, Tally]
    # The number of edits in each tenth of the score's range.
    bands: list[int]


def figures(session: Session, selection: Selection, *further: ColumnElement[bool]) -> Figures:
    """All from one scan."""
    edit = FinishedEdit
    keys = [getattr(edit, name) for name in TALLIED_BY]
    query = select(*keys, func.count(), func.sum(edit.score), func.sum(edit.unmodified)).where(*selection.conditions)
    overall, groups, months, bands = Tally(), defaultdict[str, Tally](Tally), defaultdict[str, Tally](Tally), [0] * 10
    for month, language, model, kind, study, category, band, count, *sums in session.execute(
        query.where(*further).group_by(*keys)
    ):
        group = selection.group(month=month, language=language, model=model, kind=kind, study=study)
        for tally in (overall, groups[group], months[month]):
            tally.add(category, count, *sums, had_model=bool(model))
        if band is not None:
            bands[band] += count
    return Figures(overall, dict(sorted(groups.items())), dict(sorted(months.items())), bands)


def mention_fates(session: Session, selection: Selection) -> dict[str, Counter[str]]:
    """By property, those most often changed or deleted first."""
    counts = defaultdict[str, Counter[str]](Counter)
    query = select(FinishedEdit.fates, func.count()).where(*selection.conditions).group_by(FinishedEdit.fates)
    for fates, count in session.execute(query):
        for mention in fates.split():
            property_id, fate = mention.split(":")
            counts[property_id][fate] += count
    return dict(sorted(counts.items(), key=lambda pair: pair[1][KEPT] - pair[1].total())[:_PROPERTIES_SHOWN])


def decline_causes(session: Session, selection: Selection) -> Counter[str | None]:
    """Over the summaries that are stored, whether or not anyone went on to write. None counts those with a sentence."""
    stored = StoredSummary
    equal = ((stored.language, selection.language), (stored.model, selection.model), (stored.topic, selection.kind))
    conditions = [column == value for column, value in equal if value] + selection.within_dates(stored.last_shown)
    query = select(stored.cause, func.count()).where(*conditions).group_by(stored.cause)
    return Counter({cause: count for cause, count in session.execute(query)})  # noqa: C416
