"""Every system trains and writes, and does what makes it that system."""

import shutil

import numpy as np
import pytest

from generator.baselines.kneser_ney import KneserNey
from generator.corpus import Corpus
from generator.languages import load_language
from generator.model_folder import ModelFiles
from generator.models import load_model
from generator.orders import Recipe
from generator.progress import unwatched
from generator.systems import SYSTEMS
from generator.templating.slots import Form, Use
from generator.thesis import model as thesis
from generator.thesis.examples import Scribe
from generator.thesis.triples import Dictionary, Triple, triples_of
from tests.conftest import germo_output
from tests.corpora import name_of, write_corpus
from tests.wikibase import entity, facts_of, poet, quantity, time, village
from webapp.app import create_app
from webapp.settings import Settings

EO = load_language("eo")
FITTING = ("--epochs", 6, "--hidden-size", 64, "--batch-size", 5)


def town(number):
    return entity(f"Q{3000 + number}", eo="Ur" + name_of(number).lower(), P31="Q515")


def article(number):
    """Italy is frequent, and has two surface forms. Each town is rare. The distance is in no fact."""
    key, name, place = f"Q{5000 + number}", name_of(number), town(number)
    if number % 2:
        text = (
            f"{name} estas vilaĝo en {place['labels']['eo']['value']}, en Italio, {number} km de {name[::-1].lower()}."
        )
        return village(key, eo=name, P17="Q38", P131=place["id"]), text
    year = 1900 + number % 90
    return poet(key, eo=name, P27="Q38", P569=time(str(year))), f"{name} (naskiĝis en {year}) estas itala poetino."


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    splits = ["train"] * 120 + ["valid"] * 8 + ["test"] * 12
    folder, towns = tmp_path_factory.mktemp("corpora") / "eo", list(map(town, range(140)))
    return write_corpus(folder, list(map(article, range(140))), lambda at, _: splits[at], towns)


@pytest.fixture(scope="module")
def compared(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("compared")
    (out / "mt.jsonl").write_text("".join(f'{{"item": "Q{5130 + at}", "text": "Tradukita <b>."}}\n' for at in range(6)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shutil, "which", lambda _: None)
        printed = germo_output("compare", corpus.folder, "--out", out, "--outputs", f"MT={out / 'mt.jsonl'}", *FITTING)
    return out, printed


@pytest.fixture
def written(compared):
    """A system's summaries of an unseen poet and village."""

    def written(name):
        items = [facts_of(article(number)[0], town(number)) for number in (230, 231)]
        return load_model(compared[0] / "models" / name, "eo").summarise(items)

    return written


POET, VILLAGE = (
    "Boela (naskiĝis en {}) estas {} poetino.",
    "Boeld estas vilaĝo en {}, en {}, (manka nombro) km de (manka vorto).",
)
WORD, NUMBER = "(manka vorto)", "(manka nombro)"


@pytest.mark.parametrize(
    ("name", "year", "unit"),
    [
        ("triples2gru-tuples", NUMBER, "Urboeld"),
        ("triples2lstm-tuples", NUMBER, "Urboeld"),
        ("triples2gru", NUMBER, WORD),
        ("triples2gru-properties", NUMBER, "Urboeld"),
        ("pointer-generator", 1950, "Urboeld"),
        ("pointer-generator-tuples", 1950, "Urboeld"),
        ("unpruned", 1950, "Urboeld"),
        ("ir+", NUMBER, "Urboeld"),
    ],
)
def test_which_facts_each_can_say(written, name, year, unit):
    summaries = written(name)
    assert [each.text for each in summaries] == [POET.format(year, "itala"), VILLAGE.format(unit, "Italio")]
    assert all(each.may_invent for each in summaries)
    spans = [(summaries[1].text[span.start : span.end], span.kind, span.property) for span in summaries[1].spans]
    assert {("Boeld", "item", None), ("Italio", "fact", "P17"), (WORD, "gap", None)} <= set(spans)


@pytest.mark.parametrize("name", ["triples2gru-ids", "triples2lstm-ids"])
def test_with_ids_an_entity_has_one_form(written, name):
    texts = [each.text for each in written(name)]
    assert texts in [[POET.format(NUMBER, form), VILLAGE.format("Urboeld", form)] for form in ("itala", "Italio")]


@pytest.mark.parametrize("name", ["germo", "no-pruning", "no-constraints", "no-pointer"])
def test_the_default_and_its_ablations_leave_out_what_no_fact_says(written, name):
    summaries = written(name)
    assert summaries[0].text == POET.format(1950, "itala")
    assert summaries[1].text.startswith("Boeld estas vilaĝo en Urboeld")
    assert ("manka" in summaries[1].text, summaries[1].may_invent) == (False, name == "no-constraints")


def test_each_has_the_parts_that_it_is_named_for(compared):
    def parts(name):
        network = load_model(compared[0] / "models" / name, "eo").engine.network
        return {each for each, _ in network.named_children()} & {"gru", "lstm", "query", "pointer"}, len(network.norms)

    assert parts("triples2gru-ids") == ({"gru"}, 2)
    assert parts("triples2lstm-ids") == ({"lstm"}, 2)
    assert parts("pointer-generator") == ({"gru", "query", "pointer"}, 2)
    assert parts("no-pointer") == ({"gru", "query"}, 0)
    pruned, whole = (
        load_model(compared[0] / "models" / name, "eo").engine for name in ("no-constraints", "no-pruning")
    )
    assert [(bool(each.edges), len(each.vocabulary.encode_word("km"))) for each in (pruned, whole)] == [
        (False, 2),
        (True, 1),
    ]


def test_the_baselines(written, corpus):
    sentences = {each.sentence for each in corpus.split("train")}
    assert {each.text for each in (*written("random"), *written("ir"))} <= sentences
    assert ["poetino" in each.text for each in written("ir")] == [True, False]
    assert all(each.text.startswith(name) for each, name in zip(written("random+"), ("Boela", "Boeld"), strict=True))
    assert not any("Boel" + end in each.text for each in written("kn") for end in "ad")
    assert all(each.text.startswith("Boel") for each in written("kn+"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("triples2gru-ids", "<item> estas ⟨Q532⟩ en [[P131|<Q515>]] , en ⟨Q38⟩ , 0 km de <rare> ."),
        ("triples2gru-tuples", "<item> estas ⟨Q532|vilaĝo⟩ en [[P131|<Q515>]] , en ⟨Q38|Italio⟩ , 0 km de <rare> ."),
        ("triples2gru-properties", "<item> estas ⟨Q532|vilaĝo⟩ en [[P131]] , en ⟨Q38|Italio⟩ , 0 km de <rare> ."),
        ("triples2gru", "<item> estas ⟨Q532|vilaĝo⟩ en <resource> , en ⟨Q38|Italio⟩ , 0 km de <rare> ."),
        ("pointer-generator", "<item> estas P31 en P131 , en P17 , 0 km de <rare> ."),
    ],
)
def test_the_tokens_of_each_notation(corpus, name, expected):
    (example,) = Scribe(corpus.split("train"), SYSTEMS[name], EO, unwatched)(corpus.split("test")[1:2])
    tokens = (example.brief.slots[each.slot].property if isinstance(each, Use) else each for each in example.template)
    assert " ".join(tokens) == expected
    unit = next(slot for slot in example.brief.slots if slot.property == "P131")
    assert unit.symbols == (("<resource>",) if name in ("triples2gru", "triples2gru-properties") else ("<Q515>",))


@pytest.mark.parametrize(
    ("name", "tokens"), [("pointer-generator", "Italio"), ("pointer-generator-tuples", "⟨Q38|Italio⟩")]
)
def test_an_entity_that_no_triple_holds_is_words_or_a_tuple(corpus, name, tokens):
    scribe = Scribe(corpus.split("train"), SYSTEMS[name], EO, unwatched)
    (example,) = scribe([corpus.split("test")[1]._replace(facts=facts_of(village(P131=None)), sentence="Italio")])
    assert example.template == (tokens,)
    assert set(scribe.notation.brief(facts_of(village(P17="Q38"))).slots[0].forms) <= {Form.PLAIN, Form.SECOND}


def test_dates_and_numbers_become_triples_and_strings_do_not():
    item = entity("Q1", P569=time("1970-04-29"), P570=time("2001"), P1082=quantity(9), P225="Picus")
    assert [each[:2] for each in triples_of(facts_of(item))] == [
        *(("P569Month", "4"), ("P569Year", "<year>"), ("P570Year", "<year>"), ("P1082", "0"))
    ]


@pytest.mark.parametrize(
    ("name", "bounds"), [("triples2gru-ids", (3, 12)), ("triples2gru", (1, 12)), ("pointer-generator", (3, 14))]
)
def test_the_bounds_on_the_number_of_triples(name, bounds):
    """Sizes of 2 and 10 have a mean of 6 and a deviation of 4."""
    said, unsaid = Triple("P2", "Q1", "P2", "Q1"), [Triple("P1", f"Q{each}", "P1", f"Q{each}") for each in range(2, 40)]
    dictionary = Dictionary.learn([([*unsaid[: size - 1], said], {"Q1"}) for size in (2, 10) * 20], SYSTEMS[name])
    assert (dictionary.fewest, dictionary.most) == bounds
    assert dictionary.chosen([unsaid[0], *unsaid, said]) == [said, *unsaid[: bounds[1] - 1]]


def test_kneser_ney_by_hand_and_as_a_distribution():
    model = KneserNey([[0, 1, 2, 3], [0, 1, 1, 3]], 4, order=2)
    # The words follow 2, 1 and 2 others, so with the fallback discounts half of all is left for the uniform.
    lower = np.array([0, 1 / 5, 0.5 / 5, 1 / 5]) + 0.5 / 4
    assert model.distribution((0,)) == pytest.approx(np.array([0, 0.5, 0, 0]) + 0.5 * lower)
    dice = np.random.default_rng(1)
    large = KneserNey([[0, *dice.zipf(1.5, 9).clip(max=30), 31] for _ in range(300)], 32)
    assert [large.distribution(each).sum() for each in ((0,), (1, 1, 2, 1), (9, 9, 9, 9))] == pytest.approx([1] * 3)


def test_one_report_holds_them_all(compared):
    out, printed = compared
    rows = {line.split()[0]: line.split()[1:] for line in printed.splitlines()}
    assert rows.keys() >= {*SYSTEMS, "MT"}
    assert (rows["germo"][0], rows["MT"][0], rows["ir"][1]) == ("12", "6", "–")
    assert float(rows["pointer-generator"][5]) > float(rows["triples2gru"][5]) > float(rows["kn"][5])
    assert "METEOR needs Java" in printed
    page = (out / "report.html").read_text()
    assert (page.count("data:image/svg+xml"), "Tradukita &lt;b&gt;." in page) == (2, True)


def test_a_comparison_resumes_and_retrains_only_what_changed(run, corpus, compared, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    out = shutil.copytree(compared[0], tmp_path / "out")
    (out / "models" / "ir" / "weights.safetensors").write_bytes(b"cut")
    before = (out / "models" / "germo" / "model.json").stat().st_mtime_ns
    run("compare", corpus.folder, "--out", out, "--systems", "germo,IR", *FITTING)
    assert (out / "models" / "germo" / "model.json").stat().st_mtime_ns == before
    assert ModelFiles.read(out / "models" / "ir").manifest.training["system"] == "ir"
    run("compare", corpus.folder, "--out", out, "--systems", "ir", "--seed", 2)
    assert ModelFiles.read(out / "models" / "ir").manifest.training["seed"] == 2


@pytest.mark.parametrize(("name", "is_marked"), [("triples2gru", True), ("ir+", True), ("no-pointer", False)])
def test_any_can_serve_and_one_that_may_invent_is_marked(run, compared, name, is_marked):
    run("models", "promote", compared[0] / "models" / name, "--force")
    page = create_app(Settings.from_environment()).test_client().get("/eo/Q615?uselang=en").text
    assert ("Lionel" in page, "may invent facts" in page) == (True, is_marked)


def test_neighbours_are_used_alike(run, refused, compared):
    lines = run("neighbours", "--lang", "eo", "--count", 3, "Q38").splitlines()
    likeness = [float(line.split()[0]) for line in lines[1:]]
    assert (lines[0], len(likeness), likeness == sorted(likeness, reverse=True)) == ("Q38 (Italio)", 3, True)
    assert "too rare" in refused("neighbours", "--lang", "eo", "Q615")
    assert "no embeddings" in refused("neighbours", "--lang", "eo", "--model", compared[0] / "models" / "ir", "Q38")


def test_the_same_seed_gives_the_same_retrieval_model(shared_data):
    corpus, language = Corpus(shared_data / "eo"), load_language("eo")
    articles = corpus.split("train")[:700]
    first, second = (thesis.train(articles, [], language, Recipe(system="ir+")).parts for _ in range(2))
    assert first == second
