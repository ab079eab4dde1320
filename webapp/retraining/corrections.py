"""Editors' finished first sentences, as examples to learn from."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import select

from generator.corpus import Article, Corpus, split_of
from generator.corpus.sentences import first_sentences
from generator.languages import Language
from generator.wikidata.facts import gather
from reuse_metrics import shown_text
from webapp.items.catalogue import Catalogue
from webapp.items.summaries import sheet_of
from webapp.services import Services
from webapp.tables import EditTexts, FinishedEdit, Revision


def editors_sentences(
    services: Services, language: Language, corpus: Corpus, cap: int, until: datetime
) -> Iterator[Article]:
    """Each editor's latest, at most `cap` and one for an item, so that nobody can teach the model alone."""
    held_out = {line.item for split in ("valid", "test") for line in corpus.lines(split)}
    count = corpus.origin.sentences if corpus.origin else 1
    edit, texts = FinishedEdit, EditTexts
    query = (
        select(edit.editor, edit.item, texts.edited, Revision.summary_id)
        .join(texts)
        .outerjoin(Revision, (Revision.draft_id == edit.key) & (Revision.number == texts.revision))
        .where(edit.language == language.code, ~edit.withdrawn, ~edit.uploaded, edit.finished <= until)
        .order_by(edit.id.desc())
    )
    catalogue, taken, seen = Catalogue(services.store, None), Counter[str](), set()
    with services.database() as session:
        for editor, item, edited, summary in session.execute(query.execution_options(yield_per=500)):
            if taken[editor] >= cap or not (facts := gather(catalogue, [item]).get(item)):
                continue
            # An item that any other build would hold out is left out too, so that later comparisons can use it.
            is_free = all(each not in held_out and split_of(each) == "train" for each in (item, facts.item.id))
            sentence = first_sentences(shown_text(edited), language, count) if is_free else None
            if sentence and (editor, facts.item.id) not in seen:
                seen.add((editor, facts.item.id))
                taken[editor] += 1
                names = sheet_of(services.database, summary).choices.names if summary else {}
                yield Article(facts.labelled(names, language.code), sentence)
