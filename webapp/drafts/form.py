"""The editor's part of the workbench's form, which every page that the form leads to carries along."""

from dataclasses import dataclass, replace
from typing import Self

from werkzeug.datastructures import MultiDict

from webapp.tables import Revision

MAX_REVISION = 2**31 - 2


@dataclass(frozen=True)
class EditorForm:
    text: str = ""
    draft: str = ""
    base_revision: int = 0
    # The summary and wording that the editor took. The page may since have moved on to another summary.
    taken: str = ""
    wording: int | None = None

    @classmethod
    def read(cls, fields: MultiDict[str, str]) -> Self:
        # Browsers send a text area's line breaks as CRLF.
        text = fields.get("text", "").replace("\r\n", "\n")
        base = min(max(fields.get("base_revision", 0, type=int), 0), MAX_REVISION)
        return cls(text, fields.get("draft", ""), base, fields.get("taken", ""), fields.get("wording", type=int))

    @classmethod
    def of(cls, revision: Revision) -> Self:
        taken = "" if revision.wording is None else revision.summary_id
        return cls(revision.text, revision.draft_id, revision.number, taken, revision.wording)

    def using(self, summary_id: str, wording: int, sentence: str) -> Self:
        return replace(self, text=f"{sentence} {self.text}", taken=summary_id, wording=wording)
