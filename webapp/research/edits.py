"""Scoring a finished text, and keeping it for research."""

import textwrap
from difflib import SequenceMatcher
from typing import Any

import msgspec
from sqlalchemy import delete
from sqlalchemy.orm import Session

from generator.summary import Summary, Wording
from reuse_metrics import METHOD_VERSION, measure, shown_text, tokenize, unmodified_share
from webapp.accounts.privacy import has_opted_out
from webapp.tables import MAX_FATES_LENGTH, EditTexts, FinishedEdit, Revision, now

KEPT, CHANGED, DELETED = "kept", "changed", "deleted"
# A fact's mention is sought only where a first sentence can have gone.
_OPENING_TOKENS = 400


def scored(generated: Wording | None, edited: str, **about: Any) -> FinishedEdit:
    """`about` gives the other columns of the edit and of its texts."""
    texts = {name: about.pop(name, None) for name in ("wording", "revision", "seconds")}
    finished = now()
    edit = FinishedEdit(**{"withdrawn": False, "uploaded": False, "fates": ""} | about)
    edit.finished, edit.month = finished, f"{finished:%Y-%m}"
    edit.texts = EditTexts(generated=generated and generated.text, edited=edited, method=METHOD_VERSION, **texts)
    if generated:
        reuse = measure(generated.text, edited)
        edit.score, edit.category, edit.band = reuse.score, reuse.category.value, min(int(reuse.score * 10), 9)
        edit.unmodified = unmodified_share(generated.text, edited)
        mentions = " ".join(sorted(f"{key}:{fate}" for key, fate in fates(generated, edited)))
        edit.fates = textwrap.shorten(mentions, MAX_FATES_LENGTH, placeholder="")
    return edit


def record_revision(session: Session, editor: str, revision: Revision) -> None:
    """It takes the place of the draft's earlier finished revision."""
    stored = revision.summary
    wordings = msgspec.json.decode(stored.content, type=Summary).wordings
    session.execute(delete(FinishedEdit).filter_by(key=revision.draft_id))
    about = {"language": stored.language, "item": stored.item, "topic": stored.topic, "model": stored.model}
    origin = {"key": revision.draft_id, "revision": revision.number, "wording": revision.wording}
    generated = wordings[revision.wording or 0] if wordings else None
    withdrawn = has_opted_out(session, editor)
    session.add(scored(generated, revision.text, editor=editor, withdrawn=withdrawn, **about, **origin))


def fates(generated: Wording, edited: str) -> list[tuple[str, str]]:
    """Each mentioned property, and whether the editor kept its words, put others in their place, or dropped them."""
    before, after = tokenize(generated.text), tokenize(shown_text(edited))[:_OPENING_TOKENS]
    corrected = {
        place
        for action, start, end, new_start, _ in SequenceMatcher(None, before, after, False).get_opcodes()
        # What follows a full stop is a new sentence, and no correction.
        if action == "replace" and after[new_start] != "." and end - start < len(before) / 2
        for place in range(start, end)
    }
    found = []
    for span in generated.spans:
        if span.property:
            first, mention = (
                len(tokenize(generated.text[: span.start])),
                tokenize(generated.text[span.start : span.end]),
            )
            # Arabic writes "and" or "in" onto a word, and then the sentence's token holds more than the mention.
            first -= before[first : first + len(mention)] != mention
            written = before[first : first + len(mention)]
            is_kept = any(f" {' '.join(each)} " in f" {' '.join(after)} " for each in (mention, written))
            is_changed = not corrected.isdisjoint(range(first, first + len(mention)))
            found.append((span.property, KEPT if is_kept else CHANGED if is_changed else DELETED))
    return found
