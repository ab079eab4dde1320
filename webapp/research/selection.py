"""Which edits a researcher is looking at, and how they are scored. The page, the API and the command share it."""

from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Annotated, Any, Literal, Self

import msgspec
from sqlalchemy import ColumnElement

from generator.errors import InputError
from generator.wikidata.topics import Topic
from webapp.tables import FinishedEdit

EVERYDAY = "everyday"
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Dimension = Literal["language", "model", "study", "kind", "month"]
_USUAL_SCORING = (3, 0.66, 0.33)


class Selection(msgspec.Struct, frozen=True, omit_defaults=True):
    language: str | None = None
    model: str | None = None
    # A study's id, or EVERYDAY for the edits outside any. Uploaded edits are left out unless their study is named.
    study: str | None = None
    kind: Topic | None = None
    since: date | None = None
    until: date | None = None
    by: Dimension = "language"
    minimum_match: Annotated[int, msgspec.Meta(ge=1, le=100)] = _USUAL_SCORING[0]
    wholly: _Share = _USUAL_SCORING[1]
    partially: _Share = _USUAL_SCORING[2]

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        """An empty field is one that is not set."""
        try:
            selection = msgspec.convert(
                {key: value for key, value in fields.items() if value not in ("", None)}, cls, strict=False
            )
        except msgspec.ValidationError as error:
            raise InputError(f"A filter is not usable: {error}. Dates are written as 2027-01-31.") from error
        if selection.partially > selection.wholly:
            raise InputError("The threshold of PD cannot lie above that of WD.")
        return selection

    @property
    def rescores(self) -> bool:
        return (self.minimum_match, self.wholly, self.partially) != _USUAL_SCORING

    def as_stored(self) -> Self:
        minimum_match, wholly, partially = _USUAL_SCORING
        return msgspec.structs.replace(self, minimum_match=minimum_match, wholly=wholly, partially=partially)

    @property
    def conditions(self) -> list[ColumnElement[bool]]:
        edit = FinishedEdit
        equal = ((edit.language, self.language), (edit.model, self.model), (edit.topic, self.kind))
        conditions = [~edit.withdrawn, *(column == value for column, value in equal if value)]
        conditions.append(
            edit.study == (None if self.study == EVERYDAY else self.study) if self.study else ~edit.uploaded
        )
        return conditions + self.within_dates(edit.finished)

    def within_dates(self, column: Any) -> list[ColumnElement[bool]]:
        """Both days are included."""
        since = [column >= datetime.combine(self.since, time.min)] if self.since else []
        return since + ([column <= datetime.combine(self.until, time.max)] if self.until else [])

    def group(self, **edit: str | None) -> str:
        """The row of the table that an edit counts in, given its value for each `Dimension`."""
        value = edit[self.by]
        return EVERYDAY if value is None else value
