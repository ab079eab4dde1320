"""A study's results, as the thesis tabulates them (5.9, 6.4, 6.5), with agreement and significance."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean, stdev
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, selectinload

from reuse_metrics.statistics import krippendorff_alpha
from webapp.accounts.identity import pseudonym
from webapp.database import Database
from webapp.studies.tasks import content_of
from webapp.tables import Assignment, OptOut, Participant

MEASURES = ("fluency", "appropriateness", "coverage", "contradiction", "added", "reuse", "seconds")
# A measure that is the share of a sentence's triples with this answer.
_PER_TRIPLE = {"coverage": "present", "contradiction": "contradicted"}


class Rating(NamedTuple):
    mean: float
    deviation: float | None
    sentences: int
    answers: int


class Participation(NamedTuple):
    participants: int
    sentences: int
    did_half: int
    sentences_each: float
    answers: int


class Comparison(NamedTuple):
    one: str
    other: str
    p: float


class Result(NamedTuple):
    """Of one measure in one language."""

    conditions: dict[str, Rating]
    participation: Participation
    alpha: float | None
    comparisons: list[Comparison]


def answered(session: Session, study_id: str) -> Sequence[Assignment]:
    query = (
        select(Assignment)
        .join(Participant)
        .where(Participant.study == study_id, Assignment.answers.is_not(None))
        .where(Participant.editor.not_in(select(OptOut.editor)))
        .options(contains_eager(Assignment.participant), selectinload(Assignment.task))
    )
    return session.scalars(query.order_by(Participant.number, Assignment.position)).all()


def answer_rows(database: Database, study_id: str) -> Iterator[tuple[object, ...]]:
    """The columns of `codebook.ANSWERS`."""
    with database() as session:
        for each in answered(session, study_id):
            task, content, who = each.task, content_of(each.task), each.participant
            about = (study_id, task.language, pseudonym(who.editor), who.experience, content.number or str(task.id))
            shown = (task.condition, content.item, content.wording.text if content.wording else None)
            facts = {str(at): f"{fact.property} {fact.text}" for at, fact in enumerate(content.facts, start=1)}
            # An editor who was shown no sentence has no reuse, but has a time.
            for criterion, value in (each.answers or {}).items() or [("reuse", None)]:
                yield *about, *shown, criterion, facts.get(criterion.partition(":")[2]), value, each.seconds


def results(assignments: Sequence[Assignment], tasks_each: int) -> dict[str, dict[str, Result]]:
    """By language and measure. An upload has no `tasks_each`: anyone could have rated every sentence."""
    found: dict[str, dict[str, Result]] = {}
    for language in sorted({each.task.language for each in assignments}):
        own = [each for each in assignments if each.task.language == language]
        by_measure = {measure: [each for each in own if _values(each, measure)] for measure in MEASURES}
        found[language] = {
            measure: _result(given, measure, tasks_each) for measure, given in by_measure.items() if given
        }
    return found


def _values(assignment: Assignment, measure: str) -> dict[str, float]:
    """The answers that a measure rests on: one, or one for each triple."""
    if measure == "seconds":
        return {} if assignment.seconds is None else {measure: assignment.seconds}
    criterion = _PER_TRIPLE.get(measure, measure)
    return {name: value for name, value in (assignment.answers or {}).items() if name.partition(":")[0] == criterion}


def _result(assignments: Sequence[Assignment], measure: str, tasks_each: int) -> Result:
    by_condition: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    units: dict[tuple[int, str], list[float]] = defaultdict(list)
    for each in assignments:
        values = _values(each, measure)
        by_condition[each.task.condition][each.task_id].append(fmean(values.values()))
        for name, value in values.items():
            units[each.task_id, name].append(value)
    means = {name: [fmean(values) for values in tasks.values()] for name, tasks in sorted(by_condition.items())}
    ratings = {}
    for name, own in means.items():
        pooled = [value for values in by_condition[name].values() for value in values]
        # As in the thesis, appropriateness is a share of answers, and all else a mean of each sentence's mean.
        mean = fmean(pooled if measure == "appropriateness" else own)
        ratings[name] = Rating(mean, stdev(own) if len(own) > 1 else None, len(own), len(pooled))
    is_judgement = measure not in ("reuse", "seconds")
    return Result(
        ratings,
        _participation(assignments, tasks_each),
        krippendorff_alpha(units.values()) if is_judgement else None,
        _compare(means),
    )


def _participation(assignments: Sequence[Assignment], tasks_each: int) -> Participation:
    done = Counter(each.participant_id for each in assignments)
    sentences = len({each.task.unit for each in assignments})
    did_half = sum(2 * count >= (tasks_each or sentences) for count in done.values())
    return Participation(len(done), sentences, did_half, fmean(done.values()), done.total())


def _compare(means: dict[str, list[float]]) -> list[Comparison]:
    """Mann-Whitney's U over sentences, as answers about one sentence are not independent, with Holm's correction."""
    # Only this page needs SciPy, which would add half a second to every worker's start.
    from scipy.stats import mannwhitneyu

    pairs = [(one, other) for one, other in combinations(means, 2) if min(len(means[one]), len(means[other])) > 1]
    raw = sorted((_p(mannwhitneyu(means[one], means[other]).pvalue), one, other) for one, other in pairs)
    corrected, highest = [], 0.0
    for rank, (p, one, other) in enumerate(raw):
        highest = max(highest, min(p * (len(raw) - rank), 1))
        corrected.append(Comparison(one, other, highest))
    return corrected


def _p(value: float) -> float:
    """Where every value is alike the test is undefined, and there is no difference."""
    return float(value) if value <= 1 else 1.0
