import json
import re

import pytest
from sqlalchemy import func, select, update

from generator.model_folder import BUNDLED_MODELS
from tests.wikibase import JULIAN, as_dump, entity, poet, quantity, time
from webapp.items.samples import sample_ids
from webapp.items.summaries import UNUSED_LIFETIME, expire_unused
from webapp.tables import StoredSummary, now


@pytest.mark.parametrize("code", ["ar", "eo"])
def test_every_sample_gets_a_sentence_and_none_was_trained_on(run, code):
    summaries = list(
        map(json.loads, run("generate", "--lang", code, "--json", "-", stdin="\n".join(sample_ids())).splitlines())
    )
    assert [each["item"] for each in summaries if each["text"]] == sample_ids()
    assert len(summaries) == 24
    assert not set(sample_ids()) & set((BUNDLED_MODELS / code / "trained-on.txt").read_text().split())


@pytest.mark.parametrize(("code", "direction"), [("ar", "rtl"), ("eo", "ltr")])
def test_the_page_has_the_languages_direction(editor, code, direction):
    assert f'<html lang="{code}" dir="{direction}">' in editor.client.get(f"/{code}/Q615").text


def test_the_api_gives_the_summary_that_the_command_gives(editor, run):
    summary = editor.summary("ar")
    assert summary.pop("id")
    assert summary == json.loads(run("generate", "--lang", "ar", "--json", "Q615"))


def test_facts_in_words(editor, load):
    fields = {"P570": "somevalue", "P40": "novalue", "P2048": quantity("1.85", "Q11573"), "P1971": quantity(2)}
    load(
        poet(P569=time("1500-03-04", calendar=JULIAN), P19="Q7", **fields),
        entity("Q11573", eo="metro"),
        entity("Q7", en="Tyre"),
    )
    facts = {
        each["property"]: (each["text"], each["language"])
        for each in editor.client.get("/api/v1/eo/items/Q71000").json["facts"]
    }
    assert facts["P19"] == ("Tyre", "en")
    texts = [facts[each][0] for each in ("P569", "P570", "P40", "P2048", "P1971")]
    assert texts == ["4-a de marto 1500 (julia kalendaro)", "nekonata valoro", "sen valoro", "1,85 metro", "2"]


def test_a_declined_item_opens_and_can_be_written_about(editor, load):
    load(poet(P21=None))
    summary = editor.summary("ar", "Q71000")
    assert (summary["text"], "P21" in summary["reason"]) == (None, True)
    assert "P21" in editor.client.get("/ar/Q71000").text
    assert editor.create(summary=summary["id"]).json["reuse"] is None


def test_labels_stay_text(editor, load):
    load(poet(eo="Nadia & 'Co'", P19="Q7"), entity("Q7", eo="<script>alert(1)</script>"))
    page = editor.client.get("/eo/Q71000").text
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page


def test_a_merged_item_is_stored_under_its_new_id(editor, load):
    load(poet() | {"redirects": {"from": "Q999", "to": "Q71000"}})
    assert editor.client.get("/eo/Q999").location == "/eo/Q71000"
    assert editor.summary("eo", "Q999")["item"] == "Q71000"


@pytest.mark.parametrize(
    ("path", "status", "named"),
    [("eo/{}Q987654", 404, "Q987654"), ("eo/{}nonsense", 400, "nonsense"), ("xx/{}Q615", 404, "xx")],
)
def test_bad_requests_name_their_cause(editor, path, status, named):
    page, answer = editor.client.get("/" + path.format("")), editor.client.get("/api/v1/" + path.format("items/"))
    assert page.status_code == answer.status_code == status
    assert named in page.text
    assert named in answer.json["error"]


def test_search_by_id_or_name(editor, load):
    load(poet(eo="Ĥadiĝa Nur"))
    assert editor.client.get("/search?lang=eo&q=+q615").location == "/eo/Q615"
    assert "/eo/Q71000" in editor.client.get("/search?lang=eo&q=hadig").text


def test_importing_again_updates(editor, load):
    load(poet())
    assert "0 new" in load(poet(P106="Q33999"))
    assert "aktorino" in editor.summary("eo", "Q71000")["text"]


def test_a_broken_file_imports_nothing(refused, tmp_path):
    (tmp_path / "cut.json").write_bytes(as_dump([poet(f"Q{number}") for number in range(71000, 71600)])[:-50])
    assert "ends within line 601" in refused("import", tmp_path / "cut.json")
    assert "No item Q71000" in refused("generate", "--lang", "eo", "Q71000")


def test_mistakes_on_the_command_line(refused):
    assert "not supported" in refused("generate", "--lang", "fr", "Q615")
    assert "not an item id" in refused("generate", "--lang", "eo", "Messi")
    assert "--lang" in refused("generate", "Q615")


def test_equal_summaries_are_stored_once_and_unused_ones_expire(app, editor):
    used = editor.summary()["id"]
    assert editor.summary()["id"] == used != editor.summary("ar")["id"]
    editor.create(summary=used)
    with app.extensions["germo"].database.begin() as session:
        assert session.scalar(select(func.count(StoredSummary.id))) == 2
        session.execute(update(StoredSummary).values(last_shown=now() - 2 * UNUSED_LIFETIME))
    expire_unused(app.extensions["germo"].database)
    with app.extensions["germo"].database() as session:
        assert session.scalars(select(StoredSummary.id)).all() == [used]


def test_an_unticked_fact_is_left_out_but_still_sets_the_tense(editor, load):
    load(poet(P570=time("2001"), P106=["Q49757", "Q33999"]))
    without = {"without": ["P570|+2001-00-00", "P106|Q49757", "P27|Q822"]}
    summary = editor.client.get("/api/v1/eo/items/Q71000", query_string=without).json["summary"]
    assert summary["text"] == "Nadia Haddad (naskiĝis la 23-an de aŭgusto 1961) estis aktorino."


def test_typed_names_stand_in_for_missing_labels(editor, load):
    load(poet(ar=None, mul="Nadia Haddad", P106="Q777"))
    page = editor.client.get("/ar/Q71000").text
    assert all(each in page for each in ('name="name-Q71000"', 'name="name-Q777"', 'class="fallback" dir="ltr">mul'))
    text = editor.client.get("/api/v1/ar/items/Q71000?name-Q71000=نادية&name-Q777=رسام").json["summary"]["text"]
    assert text.startswith("نادية ")
    assert "رسامة لبنانية" in text
    assert editor.summary("ar", "Q71000")["text"] is None


def test_suggestions_from_the_store_are_the_most_widely_covered_first(editor, load):
    links = [{"frwiki": "a"}, {"frwiki": "b", "dewiki": "b"}, {"eowiki": "c", "frwiki": "c", "dewiki": "c"}]
    load(*(poet(f"Q{71001 + number}", description="poet", sitelinks=each) for number, each in enumerate(links)))
    assert re.findall(r"/eo/(Q7100\d)\b", editor.client.get("/?lang=eo&kind=women").text) == ["Q71002", "Q71001"]
