import io
import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.model_folder import ModelFiles
from generator.systems import System
from tests.webapp.conftest import Editor, follow_link
from webapp.studies import taking
from webapp.studies.assignment import assign
from webapp.tables import now

pytestmark = pytest.mark.slow
RATINGS = """language,participant,task,source,criterion,value
eo,Ana,77,news,fluency,4
eo,Ana,77,news,appropriateness,1
"""


@pytest.fixture
def create(researcher):
    def create(**fields):
        design = {"title": "Provo", "kind": "editors", "language": "eo", "conditions": "active", "items": "Q615 Q268"}
        return researcher.client.post("/research/studies", data=design | fields, headers=researcher.headers)

    return create


class Participant(Editor):
    def __init__(self, app, created):
        super().__init__(app)
        self.study = created.location.rpartition("/")[2]
        self.path = f"/study/{self.study}"

    def join(self, **fields):
        form = fields or {"consent": "on", "experience": "regular"}
        return self.client.post(f"{self.path}/join", data=form, headers=self.headers)

    def answer(self, **fields):
        return self.client.post(self.path, data=self.form(self.path) | fields)


@pytest.mark.databases
@given(st.integers(1, 12), st.integers(1, 3), st.integers(1, 12), st.integers(0, 99))
def test_assignment_is_balanced_and_nobody_sees_an_item_twice(items, conditions, each, seed):
    units, each = [[(item, side) for side in range(conditions)] for item in range(items)], min(each, items)
    given = [assign(units, ["model"] * items, each, seed, number) for number in range(items * conditions)]
    assert all(len({item for item, _ in tasks}) == each for tasks in given)
    assert Counter(task for tasks in given for task in tasks) == {task: each for unit in units for task in unit}


def test_a_sample_follows_from_its_seed(app, create, exported):
    def sample(seed):
        participant = Participant(app, create(items="", sample=3, seed=seed))
        participant.join()
        for _ in range(3):
            participant.answer(text="Teksto.")
        return [row["item"] for row in exported("--study", participant.study)]

    assert len(set(first := sample(1))) == 3
    assert sample(1) == first != sample(2)


def test_nothing_is_asked_before_consent(app, create):
    participant = Participant(app, create())
    assert participant.join(experience="regular").status_code == 400
    assert participant.answer(text="Teksto.", position=1).status_code == 400
    assert "<textarea" not in participant.client.get(participant.path).text


def test_a_form_sent_twice_counts_once_and_the_study_resumes(app, create, exported):
    participant = Participant(app, create())
    participant.join()
    participant.answer(text="Unua.")
    participant.answer(text="Unua.", position=1)
    participant.join()
    assert participant.form(participant.path)["position"] == "2"
    assert [(row["edited"], row["seconds"] >= 0) for row in exported()] == [("Unua.", True)]


def test_a_second_text_for_one_task_comes_back(app, create):
    participant = Participant(app, create())
    participant.join()
    participant.answer(text="Unua.")
    refusal = participant.answer(text="Plibonigita.", position=1)
    assert (refusal.status_code, "Plibonigita." in refusal.text) == (409, True)


@pytest.mark.parametrize(("reopens", "seconds"), [(True, 0), (False, None)])
def test_a_break_is_not_time_on_task(app, create, exported, monkeypatch, reopens, seconds):
    participant, tomorrow = Participant(app, create()), now() + timedelta(days=1)
    participant.join()
    form = participant.form(participant.path)
    monkeypatch.setattr(taking, "now", lambda: tomorrow)
    if reopens:
        participant.client.get(participant.path)
    participant.client.post(participant.path, data=form | {"text": "Teksto."})
    assert exported()[0]["seconds"] == seconds


def test_signing_in_keeps_the_participation_that_got_further(app, create, run, exported):
    participant, account = Participant(app, create()), follow_link(app, run("grant", "Bo"))
    consent = {"consent": "on", "experience": "reader"}
    account.client.post(f"{participant.path}/join", data=consent, headers=account.headers)
    participant.join()
    participant.answer(text="Unua.")
    participant.client.post(run("grant", "Bo", "--url", "/").strip(), headers=participant.headers)
    assert account.form(participant.path)["position"] == "2"
    assert len(exported("--content", "answers", "--study", participant.study)) == len(exported()) == 1


def test_two_models_can_be_compared(app, create, exported, home, models):
    other = replace(models["eo"], engine=models["eo"].engine.rewarding(wanted=3.0))
    (files := ModelFiles.of(other.pack(), "eo", System(), {}, [])).write(home / "models" / "mine")
    mine = files.manifest.id
    created = create(conditions=["active", "mine"], items="Q615")
    for participant in (Participant(app, created) for _ in range(2)):
        participant.join()
        participant.answer(text="Teksto.")
    assert [row["model"] for row in exported()] == [models["eo"].id, mine] != [mine, mine]


def test_an_uploaded_name_cannot_break_a_chart(researcher, run, tmp_path):
    (file := tmp_path / "edits.csv").write_text("generated,edited,model\na b c,a b c,my\x01model\n")
    assert researcher.client.get(f"/research/?by=model&study={run('upload', file).split()[-1]}").status_code == 200


def test_a_closed_study_takes_no_answers(app, create, researcher, exported):
    participant = Participant(app, created := create())
    participant.join()
    form = participant.form(participant.path)
    researcher.client.post(created.location, data={"state": "closed"}, headers=researcher.headers)
    refusal = participant.client.post(participant.path, data=form | {"text": "Mia longa laboro."})
    assert (refusal.status_code, exported()) == (400, [])
    assert "Mia longa laboro." in refusal.text


def test_a_rating_off_the_scale_is_refused(app, create):
    participant = Participant(app, create(kind="readers", lowest=0, highest=4))
    participant.join()
    assert [participant.answer(fluency=each, appropriateness=1).status_code for each in (5, 0)] == [400, 303]


def test_a_fact_check_shows_the_further_facts_that_the_sentence_uses(app, create):
    participant = Participant(app, create(kind="facts", items="Q288"))
    participant.join()
    assert "Indre-et-Loire › Centro-Luarvalo" in participant.client.get(participant.path).text


def test_answers_leave_with_their_participant(app, create, exported):
    participant = Participant(app, create(kind="readers"))
    participant.join()
    participant.answer(fluency=3, appropriateness=0)
    counts = []
    for path, form in (("privacy", {"research": "out"}), ("privacy", {"research": "in"}), ("delete", {"sure": "on"})):
        participant.client.post(f"/account/{path}", data=form, headers=participant.headers)
        counts.append(len(exported("--content", "answers", "--study", participant.study)))
    assert counts == [0, 2, 0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"items": "Q615 Q99999999"}, "Q99999999"),
        ({"items": "", "sample": 200}, "Too few"),
        ({"kind": "readers", "conditions": ["active", "none"]}, "Only a study of editors"),
        ({"lowest": 6}, "lowest point"),
        ({"language": "xx"}, "xx"),
    ],
)
def test_a_bad_design_is_named_and_the_form_kept(create, fields, cause):
    refusal = create(**fields)
    assert refusal.status_code == 400
    assert cause in re.search(r'role="alert">.*', refusal.text)[0]
    assert 'value="Provo"' in refusal.text


def test_the_thesiss_ratings_give_table_6_5(shared_data, researcher):
    with (shared_data / "studies" / "ratings.csv").open("rb") as file:
        page = researcher.client.post(
            "/research/studies/upload", data={"file": file}, headers=researcher.headers, follow_redirects=True
        ).text
    sections = dict(re.findall(r'<section id="(.*?)">(.*?)</section>', page, re.DOTALL))
    # Generated, news and Wikipedia.
    assert {key: re.findall(r'</th>\s*<td><bdi dir="ltr">(.*?)<', each) for key, each in sections.items()} == {
        "ar-fluency": ["4.755", "5.300", "4.648"],
        "ar-appropriateness": ["77.2%", "36.0%", "74.4%"],
        "eo-fluency": ["4.470", "4.214", "4.944"],
        "eo-appropriateness": ["69.2%", "52.9%", "84.8%"],
    }


def test_uploaded_pairs_are_scored_and_kept_apart_from_everyday_editing(shared_data, run, exported):
    study = run("upload", shared_data / "studies" / "edits.csv").split()[-1]
    table = exported("--content", "table", "--study", study)
    assert [(row["wd"], row["pd"], row["nd"]) for row in table] == [(11, 11, 14), (33, 21, 16)]
    assert exported() == []


@pytest.mark.parametrize(
    "saved",
    [RATINGS, RATINGS.upper(), f"\ufeffMy ratings\r\n\r\n{RATINGS.replace(',', ';').replace(';4', ';4,0')};;;;;\n"],
)
def test_ratings_are_read_as_people_save_them(run, exported, tmp_path, saved):
    (file := tmp_path / "ratings.csv").write_text(saved)
    rows = exported("--content", "answers", "--study", run("upload", file).split()[-1])
    assert [(row["source"], row["criterion"], row["value"]) for row in rows] == [
        ("news", "fluency", 4),
        ("news", "appropriateness", 1),
    ]
    assert rows[0]["task"] == "77"
    assert "ana" not in str(rows).casefold()


@pytest.mark.parametrize(
    "row",
    ["eo,Bo,77,news,fluency,nan", "eo,Bo,77,wikipedia,fluency,3", "eo,Ana,77,news,fluency,5", "eo,,77,news,fluency,3"],
)
def test_a_bad_row_is_named_and_nothing_is_imported(researcher, row):
    file = (io.BytesIO(f"{RATINGS}{row}\n".encode()), "mine.csv")
    refusal = researcher.client.post("/research/studies/upload", data={"file": file}, headers=researcher.headers)
    assert "mine.csv, line 4" in refusal.text
    assert "mine.csv" not in researcher.client.get("/research/studies").text
