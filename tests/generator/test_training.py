"""The network by its behaviour, on a small corpus that the tests write."""

import gzip
import json
import shutil

import pytest
import torch

from generator.corpus import Corpus
from generator.errors import InputError
from generator.languages import load_language
from generator.neural.folder import load_model, save_model
from generator.neural.search import Rewards
from generator.neural.training import Schedule, train
from generator.systems import SYSTEMS
from tests.wikibase import MAN, WOMAN, WORLD, as_dump, poet, time, village

EO = load_language("eo")
COUNTRIES = {"Q79": ("Egiptio", "egipta"), "Q38": ("Italio", "itala"), "Q142": ("Francio", "franca")}
DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


def article(number):
    key, name = f"Q{5000 + number}", "Bo" + "".join("adelimorsu"[int(digit)] for digit in str(number))
    country, (country_name, adjective) = list(COUNTRIES.items())[number % 3]
    if number % 2:
        sentence = f"{name} estas vilaĝo en {country_name}, {number + 3} km de {name[::-1].title()}."
        return village(key, eo=name, P17=country, P131=None), sentence
    sex, noun = (WOMAN, "poetino") if number % 4 else (MAN, "poeto")
    item = poet(key, eo=name, P21=sex, P27=country, P569=time(str(1930 + number)))
    return item, f"{name} (naskiĝis en {1930 + number}) estas {adjective} {noun}."


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, articles = tmp_path_factory.mktemp("corpus"), list(map(article, range(60)))
    (folder / "entities.json.gz").write_bytes(gzip.compress(as_dump([*WORLD, *(item for item, _ in articles)])))
    for split, part in {"train": articles[:48], "valid": articles[48:54], "test": articles[54:]}.items():
        lines = (json.dumps({"item": item["id"], "sentence": sentence}) for item, sentence in part)
        (folder / f"{split}.jsonl").write_text("\n".join(lines))
    return Corpus(folder)


def trained(corpus, system="germo", **schedule):
    schedule = Schedule(**{"epochs": 3, "device": "cpu"} | schedule)
    return train(corpus.split("train"), corpus.split("valid"), EO, SYSTEMS[system], schedule)


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model") / "eo"
    save_model(trained(corpus).model, folder, training={}, scores={}, trained_on=["Q5000"])
    return folder


@pytest.mark.parametrize("device", DEVICES)
def test_it_learns_the_wording_and_drops_what_no_fact_says(corpus, device):
    articles = corpus.split("test")
    summaries = trained(corpus, device=device).model.summarise([each.facts for each in articles])
    assert [each.text for each in summaries] == [each.sentence.split(",")[0].rstrip(".") + "." for each in articles]


def test_the_unpruned_system_words_its_gaps(corpus):
    model = trained(corpus, "unpruned").model
    (summary,) = model.summarise([corpus.split("test")[1].facts])
    assert summary.text == "Bomm estas vilaĝo en Italio, (manka nombro) km de (manka vorto)."
    gaps = [summary.text[span.start : span.end] for span in summary.spans if span.kind == "gap"]
    assert gaps == ["(manka nombro)", "(manka vorto)"]


def test_the_seed_decides_the_weights(corpus):
    first, again, other = (trained(corpus, epochs=1, seed=seed).model.network.output.weight for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_training_stops_when_validation_stops_improving(corpus):
    reached = []
    articles = corpus.split("train")
    contrary = [each._replace(sentence=each.sentence.replace(" en ", " de ")) for each in corpus.split("valid")]
    result = train(articles, contrary, EO, SYSTEMS["unpruned"], Schedule(50, device="cpu"), reached.append)
    assert result.epochs < reached[-1].epoch < 50


@pytest.mark.parametrize("device", DEVICES)
def test_a_batch_gives_what_its_items_give_alone(corpus, folder, device):
    model, items = load_model(folder, "eo", device), [each.facts for each in corpus.split("test")]
    assert model.summarise(items) == [model.summarise([each])[0] for each in items]


def test_a_saved_model_keeps_its_rewards_and_names_its_items(folder):
    assert isinstance(load_model(folder, "eo").rewards, Rewards)
    assert (folder / "trained-on.txt").read_text() == "Q5000\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("weights.safetensors", b"cut", "damaged"),
        ("model.json", b"{", "damaged"),
        ("model.json", b'{"format": 99}', "format 99"),
        ("pieces.model", None, "not a model folder"),
    ],
)
def test_a_damaged_folder_is_refused(folder, tmp_path, name, content, message):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / name).write_bytes(content) if content else (copy / name).unlink()
    with pytest.raises(InputError, match=message):
        load_model(copy, "eo")


def test_train_generate_and_evaluate_as_commands(corpus, tmp_path, run):
    assert "48 of 48" in run("train", corpus.folder, "--lang", "eo", "--out", tmp_path / "m", "--epochs", 3)
    options = ("--lang", "eo", "--model", tmp_path / "m")
    written = run("generate", *options, "--entities", corpus.folder / "entities.json.gz", "Q5055")
    assert written == "Q5055\tBomm estas vilaĝo en Italio.\n"
    figures = json.loads(run("evaluate", corpus.folder, *options, "--json"))
    assert (figures["written"], figures["unsupported"], figures["by_kind"]["person"]["bleu"]) == (100, 0, 100)


def test_mistakes_are_refused_before_training(corpus, folder, tmp_path, refused):
    (tmp_path / "notes.txt").write_text("mine")
    train_eo = ("train", corpus.folder, "--lang", "eo", "--out")
    assert "not a model's" in refused(*train_eo, tmp_path)
    assert "no system" in refused(*train_eo, tmp_path / "m", "--system", "gpt")
    assert "no device" in refused(*train_eo, tmp_path / "m", "--device", "tpu")
    assert "Check --lang" in refused("train", corpus.folder, "--lang", "ar", "--out", tmp_path / "m")
    assert "train.jsonl" in refused("train", tmp_path / "nowhere", "--lang", "eo", "--out", tmp_path / "m")
    assert "writes 'eo'" in refused("generate", "--lang", "ar", "--model", folder, "Q615")
