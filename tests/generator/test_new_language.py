"""A language that the code has never heard of: one settings file and a corpus."""

import json
import shutil

import pytest

from generator.languages import load_language
from generator.languages.dates import write_date
from generator.wikidata.values import Precision, Time
from tests.conftest import ROOT
from tests.corpora import name_of, write_dumps
from tests.webapp.conftest import Editor
from tests.wikibase import MAN, WOMAN, WORLD, as_dump, entity, time
from webapp.app import create_app
from webapp.items import generators
from webapp.settings import Settings

COUNTRIES = [("Q79", "an Egyptian"), ("Q38", "an Italian"), ("Q142", "a French")]


def article(number, **changes):
    key, name, year = f"Q{5000 + number}", name_of(number), 1930 + number % 70
    country, adjective = COUNTRIES[number % 3]
    if number % 2:
        item = entity(key, en=name, P31="Q532", P17="Q142", P131="Q3353")
        return item, f"{name} is a village in France.", " It lies in the department of Creuse."
    sex, pronoun = (WOMAN, "She") if number % 4 else (MAN, "He")
    facts = {"P21": sex, "P27": country, "P106": "Q49757", "P569": time(str(year)), "P19": "Q85"} | changes
    item = entity(key, en=name, P31="Q5", **facts)
    return item, f"{name} (born {year}) is {adjective} poet.", f" {pronoun} was born in Cairo."


@pytest.fixture
def settings_file(home):
    (home / "languages").mkdir(parents=True)
    return home / "languages" / "en.toml"


@pytest.mark.parametrize("sentences", [1, 2])
def test_english_from_dumps_to_the_editors_page(run, settings_file, tmp_path, sentences, monkeypatch):
    monkeypatch.setattr(generators, "RECHECK_SECONDS", 0)
    shutil.copy(ROOT / "docs" / "en.toml", settings_file)
    articles = [
        (item, f"For others, see Bo. {one}{two} More follows here.") for item, one, two in map(article, range(240))
    ]
    corpus, model = tmp_path / "corpus", tmp_path / "model"
    run("corpus", "build", "--lang", "en", "--out", corpus, "--sentences", sentences, *write_dumps(tmp_path, articles))
    run("train", corpus, "--lang", "en", "--out", model, "--epochs", 3)

    unseen = [*map(article, range(1000, 1004)), article(1006, P21="somevalue")]
    (tmp_path / "unseen.json").write_bytes(as_dump([*WORLD, *(item for item, *_ in unseen)]))
    run("import", tmp_path / "unseen.json")
    editor = Editor(create_app(Settings.from_environment()))
    assert editor.summary("en", "Q6000")["cause"] == "no-model"
    assert editor.create(summary=editor.summary("en", "Q6000")["id"]).status_code == 201

    assert json.loads(run("models", "compare", model, corpus, "--json"))["objections"] == []
    run("models", "promote", model)
    written = [editor.summary("en", item["id"])["text"] for item, *_ in unseen]
    # The last one's gender is unknown, so no pronoun is guessed.
    assert written == ["".join(texts[:sentences]) for _, *texts in unseen[:-1]] + [unseen[-1][1]]
    assert 'lang="en" dir="ltr"' in editor.client.get("/en/Q6000").text


def test_a_language_that_cldr_lacks_names_its_own_months(settings_file):
    text = (ROOT / "docs" / "en.toml").read_text().replace('code = "en"', 'code = "qqq"')
    settings_file.with_stem("qqq").write_text(text.replace("[dates]\n", f"[dates]\nmonths = {list('ABCDEFGHIJKL')}\n"))
    assert write_date(Time(1961, 8, 23, Precision.DAY), load_language("qqq")) == "23 H 1961"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('code = "en"', 'code = "de"', "Name the file after the code"),
        ('code = "en"', 'code = "qqq"', "CLDR does not know"),
        ('wiki = "enwiki"', "", "`wiki`"),
        ('kind = "copula"', 'kind = "mark"', "copula"),
        ("^Lists? of ", "(", "no regular expression"),
        ("[gaps]", "[gaps", "line"),
    ],
)
def test_a_mistake_in_the_file_is_named(refused, settings_file, old, new, cause):
    settings_file.write_text((ROOT / "docs" / "en.toml").read_text().replace(old, new))
    complaint = refused("generate", "--lang", "en", "Q1")
    assert "en.toml" in complaint
    assert cause in complaint
