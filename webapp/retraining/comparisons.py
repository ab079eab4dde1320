"""Comparing a model on record with the live one, and keeping the result for promotion to go by."""

import msgspec

from generator.corpus import Corpus
from generator.errors import InputError
from generator.evaluation.comparison import Comparison, compare
from generator.evaluation.report import Judge
from generator.model_folder import ModelFiles
from generator.models import MAX_SCORED, load_model
from generator.summary import NO_MODEL, NoModel
from webapp.database import Database
from webapp.tables import StoredComparison, now


def compare_and_keep(
    database: Database,
    candidate: ModelFiles,
    live: ModelFiles | None,
    corpus: Corpus,
    device: str = "auto",
) -> Comparison:
    language = corpus.language(candidate.manifest.language)
    unseen = corpus.split("test").without(candidate.trained_on | (live.trained_on if live else set()))
    if not unseen:
        raise InputError(f"{corpus.folder}: one model or the other was trained on every test item. Use another corpus.")
    earlier = stored_comparison(database, candidate.manifest.id, live.manifest.id if live else NO_MODEL)
    if earlier and earlier.live.items > min(len(unseen), MAX_SCORED):
        raise InputError(
            f"The two have already been compared on {earlier.live.items:,} items, and this corpus has fewer."
        )
    old = load_model(live, language.code, device) if live else NoModel(language.code)
    comparison = compare(
        old, load_model(candidate, language.code, device), unseen[:MAX_SCORED], Judge(corpus.source, language)
    )
    row = StoredComparison(candidate=candidate.manifest.id, live=old.id, content=msgspec.json.encode(comparison))
    row.corpus, row.made = corpus.folder.resolve().name, now()
    with database.begin() as session:
        session.merge(row)
    return comparison


def stored_comparison(database: Database, candidate: str, live: str) -> Comparison | None:
    with database() as session:
        row = session.get(StoredComparison, (candidate, live))
    return msgspec.json.decode(row.content, type=Comparison) if row else None
