"""The database's tables. A change here needs a migration; a test holds the two together."""

from webapp.tables.base import MAX_CODE_LENGTH, Base, now
from webapp.tables.editors import Account, Draft, OptOut, Publication, Revision
from webapp.tables.items import Label, Merge, Note, StoredEntity, StoredSummary
from webapp.tables.research import (
    MAX_FATES_LENGTH,
    TALLIED_BY,
    Assignment,
    EditTexts,
    FinishedEdit,
    Participant,
    Study,
    Task,
)
from webapp.tables.retraining import Job, ModelPart, Promotion, StoredComparison, StoredModel, Trial

__all__ = [
    "MAX_CODE_LENGTH",
    "MAX_FATES_LENGTH",
    "TALLIED_BY",
    "Account",
    "Assignment",
    "Base",
    "Draft",
    "EditTexts",
    "FinishedEdit",
    "Job",
    "Label",
    "Merge",
    "ModelPart",
    "Note",
    "OptOut",
    "Participant",
    "Promotion",
    "Publication",
    "Revision",
    "StoredComparison",
    "StoredEntity",
    "StoredModel",
    "StoredSummary",
    "Study",
    "Task",
    "Trial",
    "now",
]
