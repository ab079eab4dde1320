import time as clock

import pytest

from tests.services import wikimedia as faults
from tests.webapp.conftest import Editor
from tests.wikibase import MAN, entity, poet, statement, time, village
from webapp.items.catalogue import Catalogue
from webapp.settings import Settings


@pytest.fixture
def app(wikidata, new_app):
    wikidata.add(poet(), village())
    return new_app()


def found(editor, typed, code="eo"):
    return [each["id"] for each in editor.client.get(f"/api/v1/{code}/search", query_string={"q": typed}).json["items"]]


def test_without_a_contact_no_request_is_made(wikidata, monkeypatch, new_app):
    monkeypatch.delenv("GERMO_CONTACT")
    editor = Editor(new_app())
    assert "GERMO_CONTACT" in editor.client.get("/").text
    assert (editor.client.get("/eo/Q515000").status_code, found(editor, "Lionel")) == (404, ["Q615"])
    assert wikidata.requests == []


def test_with_another_wikibase_wikimedias_other_services_are_off(wikidata):
    settings = Settings.from_environment()
    assert {settings.query_url, settings.commons_url, settings.oauth, *settings.wikipedia_urls.values()} == {None}


def test_a_new_item_takes_six_requests_at_most_and_a_revisit_none(editor, wikidata):
    awards = [entity(f"Q{number}", eo=f"premio {number}") for number in range(7000, 7400)]
    wikidata.add(*awards, village("Q2001", P166=[each["id"] for each in awards]))
    first = editor.client.get("/api/v1/eo/items/Q2001").json
    assert (len(wikidata.requests), first["lacks_labels"], "Creuse" in first["summary"]["text"]) == (6, True, True)
    assert editor.client.get("/eo/Q2001").status_code == 200
    assert len(wikidata.requests) == 6
    rest = editor.client.get("/api/v1/eo/items/Q2001?labels").json
    assert (rest["facts"][-1]["text"], rest["lacks_labels"]) == ("premio 7399", False)
    assert all(agent.startswith("Germo/") and "operator@example.org" in agent for agent in wikidata.agents)


def test_values_that_do_not_exist_spoil_nothing_and_are_not_asked_for_twice(editor, wikidata):
    wikidata.add(poet(P19="Q404", P20="Q9100000001", P166="Q9100000002"))
    assert "libana poetino" in editor.summary("eo", "Q71000")["text"]
    editor.client.get("/api/v1/eo/items/Q71000?labels")
    wikidata.requests.clear()
    editor.client.get("/api/v1/eo/items/Q71000?labels")
    assert wikidata.requests == []
    assert [editor.client.get(f"/eo/{each}").status_code for each in ("Q404", "Q9100000009")] == [404, 404]


def test_merged_items_are_followed(editor, wikidata):
    wikidata.merged |= {"Q16231742": "Q71001", "Q999": "Q85"}
    wikidata.add(poet("Q71001", P19="Q999"))
    assert editor.client.get("/eo/Q16231742").location == "/eo/Q71001"
    facts = editor.client.get("/api/v1/eo/items/Q16231742").json["facts"]
    assert [(each["value"], each["text"]) for each in facts if each["property"] == "P19"] == [("Q85", "Kairo")]


def test_live_data_wins_over_a_sample(editor, wikidata):
    wikidata.add(poet("Q615", P21=MAN))
    assert "libana poeto" in editor.summary("eo", "Q615")["text"]


def test_refresh_reads_the_item_and_its_values_again(editor, wikidata):
    form = editor.form("/eo/Q71000")
    wikidata.add(poet(P569=time("1950")), entity("Q49757", eo="versisto"))
    assert "1950" not in editor.client.get("/eo/Q71000").text
    page = editor.client.post("/eo/Q71000", data=form | {"action": "refresh", "text": "mia teksto"}).text
    assert all(each in page for each in ("1950", "versistino", "mia teksto"))


@pytest.mark.parametrize("fault", [faults.limiting, faults.down, faults.garbled])
def test_in_an_outage_the_cached_item_is_served_and_an_unknown_one_explained(editor, wikidata, fault):
    form = editor.form("/eo/Q71000?uselang=en")
    wikidata.fault = fault
    wikidata.requests.clear()
    cached = editor.client.post("/eo/Q71000", data=form | {"action": "refresh"})
    assert (cached.status_code, "not answering" in cached.text, "poetino" in cached.text) == (200, True, True)
    unknown = editor.client.get("/eo/Q2000")
    assert (unknown.status_code, "Try again" in unknown.text) == (503, True)
    assert found(editor, "Nadia") == ["Q71000"]
    # Retry-After is honoured; otherwise each request is tried twice.
    assert len(wikidata.requests) == (1 if fault is faults.limiting else 6)


def test_a_slow_wikidata_is_given_up_on(app, wikidata):
    wikidata.fault, services = faults.hanging, app.extensions["germo"]
    catalogue = Catalogue(services.store, services.live, patience=0.1)
    assert (catalogue.entities(["Q71000"]), catalogue.failure) == ({}, "no answer in time")


def test_the_command_reads_live_items_and_names_an_outage(app, wikidata, run, refused):
    assert "poetino" in run("generate", "--lang", "eo", "Q71000")
    wikidata.fault = faults.down
    assert "HTTP 503" in refused("generate", "--lang", "eo", "Q2000")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("cxeva", ["Q31"]),
        ("Ĉeva", ["Q31"]),
        ("Linux", ["Q32"]),
        ("q31", ["Q31"]),
        ("https://www.wikidata.org/wiki/Q31#P31", ["Q31"]),
        ("http://www.wikidata.org/entity/Q31", ["Q31"]),
        ("m.wikidata.org/w/index.php?title=Q31&oldid=5", ["Q31"]),
        ("https://eo.m.wikipedia.org/wiki/%C4%88evalo_(besto)", ["Q31"]),
        ("https://eo.wikipedia.org/wiki/Nenio", []),
        ("http://[broken/", []),
    ],
)
def test_search(editor, wikidata, typed, expected):
    wikidata.add(entity("Q31", eo="ĉevalo", sitelinks={"eowiki": "Ĉevalo (besto)"}), entity("Q32", eo="Linux"))
    assert found(editor, typed) == expected


def test_the_page_warns_of_an_existing_article_and_of_a_thin_item(editor, wikidata):
    wikidata.add(poet(sitelinks={"eowiki": "Nadia", "frwiki": "Nadia"}))
    esperanto, arabic, thin = (
        editor.client.get(f"/{each}?uselang=en").text for each in ("eo/Q71000", "ar/Q71000", "ar/Q2000")
    )
    assert esperanto.index("already has an article") < esperanto.index("<h1>")
    assert ("already has an article" in arabic, "notable" in arabic, "notable" in thin) == (False, False, True)


def test_qualifiers_references_and_mixed_directions(editor, wikidata):
    named = [entity("Q41", en="C++"), entity("Q42", mul="U2 (band)")]
    wikidata.add(*named, poet(P166=[statement("Q41", sources=[{"P248": "Q90"}] * 2, P585=time("1999")), "Q42"]))
    page = editor.client.get("/ar/Q71000").text
    assert all(
        each in page
        for each in ('<bdi lang="en">C++</bdi>', '<bdi lang="mul">U2 (band)</bdi>', "1999", "مرجعان", "باريس")
    )


def test_suggestions_come_from_the_query_service_once_a_day(wikidata, monkeypatch, new_app):
    monkeypatch.setenv("GERMO_QUERY_URL", f"{wikidata.url}/sparql")
    wikidata.suggestions = [("Q77", "Fama filmo")]
    client = new_app().test_client()
    for _ in range(50):
        if "/ar/Q77" in client.get("/?lang=ar&kind=films").text:
            break
        clock.sleep(0.1)
    assert "Fama filmo" in client.get("/?lang=ar&kind=films").text
    (asked,) = wikidata.requests
    assert all(each in asked["query"] for each in ("wd:Q11424", "ar.wikipedia.org", "DESC(?sitelinks)"))
    wikidata.fault = faults.down
    assert "not ready" in client.get("/?lang=ar&kind=taxa&uselang=en").text


def test_labels_cached_for_one_language_serve_the_other(editor, wikidata):
    wikidata.add(poet(P166="Q7000"), entity("Q7000", en="Prize", eo="premio", ar="جائزة"))
    texts = [editor.client.get(f"/api/v1/{code}/items/Q71000").json["facts"][-1]["text"] for code in ("eo", "ar")]
    assert texts == ["premio", "جائزة"]
