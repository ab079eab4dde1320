import bz2
import gzip
import json
from decimal import Decimal

import pytest

from generator.errors import InputError
from generator.wikidata.dump import read_entities
from generator.wikidata.entities import Term, item_id
from generator.wikidata.facts import gather
from generator.wikidata.sources import MemorySource, reconcile
from generator.wikidata.values import Absent, Coordinate, Quantity, Reference, Text, Time
from tests.wikibase import JULIAN, as_dump, entity, facts_of, poet, quantity, read, statement, text, time, typed

TWO = [entity("Q1", eo="unu"), entity("Q2", ar="اثنان")]


def values(*statements):
    return [each.value for each in read(entity("Q1", P1=list(statements))).statements("P1")]


@pytest.mark.parametrize(
    ("snak", "value"),
    [
        ("Q5", Reference("Q5")),
        (typed("wikibase-item", "wikibase-entityid", {"entity-type": "item", "numeric-id": 5}), Reference("Q5")),
        (typed("wikibase-lexeme", "wikibase-entityid", {"entity-type": "lexeme", "id": "L7"}), Reference("L7")),
        (typed("url", "string", "https://example.org/"), Text("https://example.org/")),
        (text("Roma", "it"), Text("Roma", "it")),
        (quantity("1.85", "Q11573"), Quantity(Decimal("1.85"), "Q11573")),
        (quantity(7), Quantity(Decimal(7))),
        (typed("globe-coordinate", "globecoordinate", {"latitude": 1.5, "longitude": -2}), Coordinate(1.5, -2)),
        (time("1990-01-01", 9), Time(1990)),
        (time("1990", 11), Time(1990)),
        (time("1900-02-30"), Time(1900, 2, 30, 11)),
        (time("-582", 7, JULIAN), Time(-582, precision=7, julian=True)),
        ("somevalue", Absent.UNKNOWN),
        ("novalue", Absent.NONE),
    ],
)
def test_value_types(snak, value):
    assert values(snak) == [value]


@pytest.mark.parametrize(
    "snak",
    [
        {"snaktype": "value", "datavalue": {"type": "string", "value": "lccn-n80"}},
        typed("musical-notation", "string", r"\relative c'"),
        typed("time", "time", {"time": "yesterday"}),
        typed("quantity", "quantity", {"amount": "NaN"}),
        typed("wikibase-item", "wikibase-entityid", "Q5"),
        {"mainsnak": 3},
    ],
)
def test_an_unreadable_statement_is_skipped_and_the_item_kept(snak):
    assert values(snak, "Q5") == [Reference("Q5")]


def test_only_the_best_rank_counts():
    assert values(statement("Q1", "deprecated")) == []
    assert values("Q1", statement("Q2", "preferred"), "Q3") == [Reference("Q2")]


def test_an_unknown_qualifier():
    (held,) = read(entity("Q1", P39=statement("Q2", P582="somevalue"))).statements("P39")
    assert held.qualifiers == {"P582": (Absent.UNKNOWN,)}


def test_empty_maps_may_arrive_as_lists():
    item = read({"id": "Q1", "labels": [], "claims": [], "sitelinks": [], "aliases": [], "descriptions": []})
    assert (item.label(["eo"]), item.properties, item.sitelinks) == (None, [], {})


def test_labels_fall_back_and_keep_their_language():
    item = read(entity("Q42", mul="Douglas Adams", ar="دوغلاس آدمز", en="D. Adams"))
    assert item.label(["eo", "mul", "en"]) == Term("mul", "Douglas Adams")
    from_api = read({"id": "Q1", "labels": {"ar": {"language": "en", "value": "Oslo", "for-language": "ar"}}})
    assert from_api.label(["ar", "mul", "en"]) == Term("en", "Oslo")
    assert from_api.label(["ar"]) is None


def test_a_merged_item_goes_by_its_new_id_also_as_a_value():
    merged = entity("Q3571994", en="Kangnam") | {"redirects": {"from": "Q16231742", "to": "Q3571994"}}
    assert gather(MemorySource([read(merged)]), ["Q16231742"])["Q16231742"].item.id == "Q3571994"
    assert facts_of(entity("Q1", P57="Q16231742"), merged).key(Reference("Q16231742")) == "Q3571994"


def test_chains_are_followed_and_may_hold_a_cycle():
    facts = facts_of(entity("Q1", P131="Q2"), entity("Q2", P131="Q3"), entity("Q3", P131="Q2", P31="Q515"))
    assert facts.related.keys() == {"Q2", "Q3", "Q515"}


def test_a_fragment_or_older_copy_never_replaces_a_better_one():
    whole, fragment = read(entity("Q1", en="a", description="d", P31="Q5")), read(entity("Q1", eo="b", P31="Q515"))
    kept = reconcile(whole, fragment)
    assert (kept.linked("P31"), kept.labels.keys()) == (["Q5"], {"en", "eo"})
    old, new = (read(entity("Q1", en=name) | {"lastrevid": number}) for number, name in enumerate("ab", start=1))
    assert reconcile(new, old) is reconcile(old, new) is new


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dump.json", as_dump(TWO)),
        ("dump.json.gz", gzip.compress(as_dump(TWO))),
        ("dump.json.bz2", bz2.compress(as_dump(TWO))),
        ("windows.json", b"\xef\xbb\xbf" + as_dump(TWO).replace(b"\n", b"\r\n")),
        ("lines.jsonl", "\n\n".join(map(json.dumps, TWO)).encode()),
        ("list.json", json.dumps(TWO).encode()),
        ("pretty.json", json.dumps(TWO, indent=2).encode()),
        (
            "api.json",
            json.dumps({"entities": {"Q1": TWO[0], "Q9": {"id": "Q9", "missing": ""}, "Q2": TWO[1]}}).encode(),
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_layout_of_a_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [each.id for each in read_entities(tmp_path / name)] == ["Q1", "Q2"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.json", as_dump(TWO)[:-20], "line 3"),
        ("cut.json.gz", gzip.compress(as_dump(TWO))[:-12], "cannot be read"),
        ("false.json.bz2", b"not compressed", "cannot be read"),
        ("empty.json", b"", "no entities"),
        ("other.json", b'{"a": 1}', "not Wikidata entity JSON"),
        ("deep.json", b"[" * 100_000, "not Wikidata entity JSON"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_broken_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        list(read_entities(tmp_path / name))


@pytest.mark.parametrize("typed_id", ["", "Q", "Q0", "42", "P31", "Q1x", "Q٤٢", "Q" + "9" * 30])
def test_malformed_ids(typed_id):
    with pytest.raises(InputError, match="not an item id"):
        item_id(typed_id)


def test_every_real_entity_loads(shared_data):
    files = [*(shared_data / "entities").iterdir(), *(shared_data / "dumps").glob("[ew][ni]*.json.*")]
    entities = [each for file in files for each in read_entities(file)]
    assert len(entities) == 15 + 287 + 960
    assert sum(len(each.statements(key)) for each in entities for key in each.properties) > 30_000


@pytest.mark.parametrize("word", [b"Nadia", b"labels", b"normal", b"datatype"])
def test_a_byte_that_is_not_utf_8_is_refused_wherever_it_stands(tmp_path, word):
    document = json.dumps(poet(P1559=text("Nadia", "fr"))).encode()
    (path := tmp_path / "item.json").write_bytes(b"\xe9".join(document.rsplit(word, 1)))
    with pytest.raises(InputError, match="UTF-8"):
        list(read_entities(path))
