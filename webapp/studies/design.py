"""Making a study. Its sentences and facts are frozen now, so that every participant sees the same."""

import random
import re
import secrets
from collections.abc import Iterator, Sequence
from typing import Annotated, Self

import msgspec
from werkzeug.datastructures import MultiDict

from generator.errors import InputError
from generator.languages import Language, load_language
from generator.summary import Generator, Summary, Wording
from generator.wikidata.entities import item_id
from generator.wikidata.facts import Facts, gather
from generator.wikidata.topics import Topic, topic_of
from webapp.items.catalogue import Catalogue
from webapp.items.samples import sample_ids
from webapp.items.store import chunks
from webapp.items.table import Detail, Table, named_in, statements_of
from webapp.research.spreadsheets import read_rows
from webapp.services import Services
from webapp.studies.tasks import NO_SENTENCE, Content, Kind
from webapp.tables import Study, Task
from webapp.translations import _

ACTIVE_MODEL = "active"
MAX_ITEMS, _MAX_SENTENCES = 300, 1000
_MAX_DRAWS = 5000
_PATIENCE_SECONDS = 60
# An editor can use many facts, but a checker must answer about each.
_MAX_FACTS = {Kind.EDITORS: 40, Kind.FACTS: 12, Kind.READERS: 0}
_Point = Annotated[int, msgspec.Meta(ge=0, le=10)]


class Design(msgspec.Struct, frozen=True):
    title: Annotated[str, msgspec.Meta(max_length=200)]
    kind: Kind
    language: str
    conditions: list[str]
    instructions: Annotated[str, msgspec.Meta(max_length=5000)] = ""
    # The ids to use. With none, `sample` items are drawn, of one topic if it is given.
    items: str = ""
    sample: Annotated[int, msgspec.Meta(ge=1, le=MAX_ITEMS)] = 20
    topic: Topic | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 1
    tasks_each: Annotated[int, msgspec.Meta(ge=1, le=200)] = 10
    lowest: _Point = 1
    highest: _Point = 6

    @classmethod
    def read(cls, form: MultiDict[str, str]) -> Self:
        fields = {name: value.strip() for name, value in form.items() if value.strip()}
        try:
            design = msgspec.convert(fields | {"conditions": form.getlist("conditions")}, cls, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(_("The form is not complete: %(cause)s", cause=error)) from error
        if design.lowest >= design.highest:
            raise InputError(_("The scale’s lowest point must lie below its highest."))
        has_model = set(design.conditions) - {NO_SENTENCE}
        if (
            design.kind is Kind.UPLOAD
            or not has_model
            or (NO_SENTENCE in design.conditions and design.kind is not Kind.EDITORS)
        ):
            raise InputError(_("Choose at least one model. Only a study of editors can also show no sentence."))
        return design


def create_study(services: Services, design: Design, sentences: bytes, file_name: str) -> tuple[Study, list[str]]:
    """Also gives the listed items that were left out because a model declined them."""
    language = load_language(design.language)
    generators = _generators(services, design)
    if sentences and design.kind is not Kind.READERS:
        raise InputError(_("Only a study of readers takes a file of sentences."))
    others = list(_uploaded(sentences, file_name)) if sentences else []
    catalogue = Catalogue(services.store, services.live if design.items else None, patience=_PATIENCE_SECONDS)
    chosen, declined = _choose(services, catalogue, design, generators)

    units: list[list[tuple[str, Content]]] = []
    for facts, summaries in chosen:
        label = facts.item.label(language.chain)
        shown = _shown_facts(facts, summaries, catalogue, language, _MAX_FACTS[design.kind])
        about = (facts.item.id, label.value if label else facts.item.id, topic_of(facts.item), shown)
        units.append([(each.model, Content(each.wordings[0], *about)) for each in summaries])
        units[-1] += [(NO_SENTENCE, Content(None, *about))] * (NO_SENTENCE in design.conditions)
    units += [[(source, Content(Wording(sentence, ())))] for source, sentence in others]

    settings = {
        name: getattr(design, name)
        for name in ("title", "kind", "language", "instructions", "seed", "lowest", "highest")
    }
    study = Study(id=secrets.token_hex(10), is_open=True, tasks_each=min(design.tasks_each, len(units)), **settings)
    with services.database.begin() as session:
        session.add(study)
        session.flush()
        session.add_all(
            Task(
                study=study.id,
                unit=number,
                language=language.code,
                condition=condition,
                content=msgspec.json.encode(content),
            )
            for number, unit in enumerate(units)
            for condition, content in unit
        )
    return study, declined


def _generators(services: Services, design: Design) -> list[Generator]:
    loaded = [services.generators[design.language]] * (ACTIVE_MODEL in design.conditions)
    loaded += [
        services.generators.other(name, design.language)
        for name in services.generators.others()
        if name in design.conditions
    ]
    if not loaded:
        raise InputError(_("Choose at least one model. Only a study of editors can also show no sentence."))
    return list({each.id: each for each in loaded}.values())


def _choose(
    services: Services, catalogue: Catalogue, design: Design, generators: Sequence[Generator]
) -> tuple[list[tuple[Facts, Sequence[Summary]]], list[str]]:
    """Only items that every model writes about, so that conditions differ in nothing else."""
    listed = list(dict.fromkeys(map(item_id, re.findall(r"[^\s,;،؛]+", design.items))))
    if len(listed) > MAX_ITEMS:
        raise InputError(_("A study has at most %(limit)s items.", limit=MAX_ITEMS))
    pool = sorted({*services.store.item_ids(), *sample_ids()}) if not listed else []
    drawn = random.Random(design.seed).sample(pool, min(len(pool), _MAX_DRAWS))
    chosen: dict[str, tuple[Facts, Sequence[Summary]]] = {}
    declined = []
    for batch in chunks(listed or drawn, 50):
        found = gather(catalogue, batch)
        if listed and (catalogue.failure or len(found) < len(batch)):
            unknown = ", ".join(each for each in batch if catalogue.failure or each not in found)
            raise InputError(_("These items could not be read: %(items)s", items=unknown))
        items = [
            found[each]
            for each in batch
            if each in found and (listed or design.topic in (None, topic_of(found[each].item)))
        ]
        for facts, *summaries in zip(items, *(each.summarise(items) for each in generators), strict=True):
            if all(each.text for each in summaries):
                chosen[facts.item.id] = facts, summaries
            elif listed:
                declined.append(facts.item.id)
        if not listed and len(chosen) >= design.sample:
            break
    if len(chosen) < (1 if listed else design.sample):
        raise InputError(_("Too few of the items get a sentence: %(count)s.", count=len(chosen)))
    return list(chosen.values())[: None if listed else design.sample], declined


def _shown_facts(
    facts: Facts, summaries: Sequence[Summary], catalogue: Catalogue, language: Language, limit: int
) -> tuple[Detail, ...]:
    """Any that a sentence says, then the table's first, in the table's order."""
    spans = [span for each in summaries for span in each.spans]
    said = {(span.property, span.via or span.value) for span in spans}
    statements = [each for each in statements_of(facts.item) if each.datatype != "external-id"]
    kept = sorted(statements, key=lambda each: (each.property, facts.key(each.value)) not in said)[:limit]
    shown = [each for each in statements if any(each is other for other in kept)]
    further = sorted({(span.via, span.value) for span in spans if span.via and span.value})
    labels = catalogue.labels([*named_in(shown), *(value for __, value in further)], language.chain, requests=1)
    table, details = Table(language, labels), []
    for statement in shown:
        details.append(fact := msgspec.convert(table.fact(statement), Detail, from_attributes=True))
        # A town's region is a fact of its district. Left out, it would be counted as invented.
        for via, value in further:
            if via == facts.key(statement.value) and (label := labels.get(value, (None, None))[1]):
                details.append(msgspec.structs.replace(fact, value=value, text=f"{fact.text} › {label.value}"))
    return tuple(details)


def _uploaded(data: bytes, name: str) -> Iterator[tuple[str, str]]:
    for count, (line, row) in enumerate(read_rows(data, name, ("source", "sentence"))):
        source, sentence = row["source"].strip().casefold(), " ".join(row["sentence"].split())
        if source not in ("wikipedia", "news") or not sentence or count >= _MAX_SENTENCES:
            problem = f"each of at most {_MAX_SENTENCES:,} rows needs a sentence, and the source wikipedia or news"
            raise InputError(f"{name}, line {line}: {problem}.")
        yield source, sentence
