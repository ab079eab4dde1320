"""The kinds of study, and what one task shows."""

from enum import StrEnum, auto

import msgspec

from generator.summary import Wording
from generator.wikidata.topics import Topic
from webapp.items.table import Detail
from webapp.tables import Task

NO_SENTENCE = "none"
MAX_ADDED_FACTS = 50
EXPERIENCE = ("newcomer", "reader", "occasional", "regular")


class Kind(StrEnum):
    EDITORS = auto()
    READERS = auto()
    FACTS = auto()
    UPLOAD = auto()


class Content(msgspec.Struct, frozen=True):
    wording: Wording | None = None
    item: str = ""
    title: str = ""
    topic: Topic = Topic.OTHER
    facts: tuple[Detail, ...] = ()
    # What an uploaded file called the task.
    number: str = ""


def content_of(task: Task) -> Content:
    return msgspec.json.decode(task.content, type=Content)
