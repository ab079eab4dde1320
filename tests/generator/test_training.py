"""The network by its behaviour, on a small corpus that the tests write."""

import json
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import torch

from generator.batching import Batching
from generator.errors import InputError
from generator.languages import load_language
from generator.models import load_model, train_model
from generator.neural import fitting, search
from generator.neural.network import Network
from generator.neural.output import Output
from generator.neural.search import Rewards
from generator.neural.training import train
from generator.orders import Recipe
from generator.progress import Epoch
from generator.templating import examples
from generator.templating.naming import Lexicon, Namer
from generator.wikidata import sources
from tests.corpora import article, write_corpus

EO = load_language("eo")
DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    splits = ["train"] * 48 + ["valid"] * 6 + ["test"] * 6
    return write_corpus(tmp_path_factory.mktemp("corpus"), list(map(article, range(60))), lambda at, _: splits[at])


def trained(corpus, system="germo", **recipe):
    recipe = Recipe(system=system, **{"epochs": 3, "device": "cpu"} | recipe)
    return train(corpus.split("train"), corpus.split("valid"), EO, recipe)


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model") / "eo"
    train_model(corpus, EO, Recipe(epochs=3, device="cpu")).write(folder)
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
    first, again, other = (
        trained(corpus, epochs=1, seed=seed).model.engine.network.output.weight for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_training_stops_when_validation_stops_improving(corpus):
    reached = []
    articles = corpus.split("train")
    contrary = [each._replace(sentence=each.sentence.replace(" en ", " de ")) for each in corpus.split("valid")]
    result = train(articles, contrary, EO, Recipe(system="unpruned", epochs=50, device="cpu"), watcher=reached.append)
    assert result.best_epoch < sum(isinstance(each, Epoch) for each in reached) < 50


def test_a_resumed_run_gives_the_model_of_an_unbroken_one(corpus, folder, tmp_path):
    def break_off(event):
        if isinstance(event, Epoch) and event.number == 2:
            raise KeyboardInterrupt

    recipe, log, checkpoint = Recipe(epochs=3, device="cpu"), [], tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt):
        train_model(corpus, EO, recipe, checkpoint=checkpoint, watcher=break_off)
    resumed = train_model(corpus, EO, recipe, checkpoint=checkpoint, watcher=log.append)
    assert (resumed.manifest.id, "Resuming after epoch 2." in log) == (load_model(folder, "eo").id, True)
    log.clear()
    train_model(corpus, EO, Recipe(epochs=3, seed=2, device="cpu"), checkpoint=checkpoint, watcher=log.append)
    assert not any("Resuming" in each for each in log if isinstance(each, str))


def test_a_corpus_too_large_to_hold_parsed_gives_the_same_model(corpus, folder, monkeypatch):
    monkeypatch.setattr(sources, "_PARSED_BYTES", 0)
    packed = type(corpus)(corpus.folder)
    assert train_model(packed, EO, Recipe(epochs=3, device="cpu")).manifest.id == load_model(folder, "eo").id


def test_a_bots_pattern_is_capped_and_other_sentences_stay(corpus, monkeypatch):
    monkeypatch.setattr(examples, "_SMALLEST_CAP", 1)
    articles = list(corpus.split("train"))
    varied = [
        each._replace(sentence=each.sentence.replace(".", " kaj de" * at + ".")) for at, each in enumerate(articles)
    ]
    aligned = examples.align_all([*articles[1::2], *varied[2:12:2]], Namer(EO, Lexicon()))
    kept = examples.cap_patterns(aligned, 0.1, random.Random(1))
    assert (len(kept), kept[2:]) == (2 + 5, aligned[-5:])


def test_a_run_that_diverges_gives_no_model(corpus, monkeypatch):
    monkeypatch.setattr(fitting, "_LEARNING_RATE", 1e30)
    with pytest.raises(InputError, match="diverged"):
        trained(corpus)


def test_a_full_gpu_is_named_with_its_mend(corpus, monkeypatch):
    def overflow(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Network, "forward", overflow)
    with pytest.raises(InputError, match="Lower --batch-size"):
        trained(corpus)


@pytest.mark.parametrize("device", DEVICES)
def test_a_batch_gives_what_its_items_give_alone(corpus, folder, device):
    model, items = load_model(folder, "eo", device), [each.facts for each in corpus.split("test")]
    assert model.summarise(items) == [model.summarise([each])[0] for each in items]


def test_a_saved_model_keeps_its_rewards_and_names_its_items(folder):
    assert isinstance(load_model(folder, "eo").engine.rewards, Rewards)
    assert (folder / "trained-on.txt").read_text().split() == [f"Q{5000 + each}" for each in range(48)]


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
    tiny = write_corpus(
        tmp_path.with_name("tiny"), list(map(article, range(8))), lambda at, _: "train" if at else "valid"
    )
    assert "larger corpus" in refused("train", tiny.folder, "--lang", "eo", "--out", tmp_path / "m")
    assert "no system" in refused(*train_eo, tmp_path / "m", "--system", "gpt")
    assert "no device" in refused(*train_eo, tmp_path / "m", "--device", "tpu")
    assert "Check --lang" in refused("train", corpus.folder, "--lang", "ar", "--out", tmp_path / "m")
    assert "train.jsonl" in refused("train", tmp_path / "nowhere", "--lang", "eo", "--out", tmp_path / "m")
    assert "writes 'eo'" in refused("generate", "--lang", "ar", "--model", folder, "Q615")


def test_mixed_precision_and_rare_checks_as_on_a_gpu_change_no_sentence(corpus, monkeypatch):
    monkeypatch.setattr(fitting, "MIXED_PRECISION", {"cpu"})
    monkeypatch.setitem(search.STEPS_BETWEEN_CHECKS, "cpu", 6)
    test_it_learns_the_wording_and_drops_what_no_fact_says(corpus, "cpu")
    assert train_model(corpus, EO, Recipe(system="triples2gru", epochs=1)).scores["perplexity"] < 100


def test_a_large_output_layer_is_estimated_closely():
    torch.manual_seed(1)
    layer, states = Output(64, 9000), torch.randn(2, 100, 64).tanh()
    # As in a trained layer, a few directions matter most, and later words are rarer.
    layer.weight.data = torch.randn(9000, 64) / torch.arange(1, 65) * 2
    layer.bias.data = -torch.arange(1, 9001).log()
    exact = layer(states).log_softmax(2)
    wanted = torch.distributions.Categorical(logits=exact[0]).sample()
    assert layer.loss(states[0], wanted).item() == pytest.approx(-exact[0, range(100), wanted].sum().item(), rel=0.02)
    best, estimate = exact[:, :5].max(2), layer.eval().log_probabilities(states[:, :5]).max(2)
    assert torch.equal(best.indices, estimate.indices)
    assert torch.allclose(best.values, estimate.values, atol=0.1)


def test_requests_that_arrive_together_share_a_batch_and_not_their_faults(corpus, folder):
    model, sizes, items = load_model(folder, "eo"), [], [each.facts for each in corpus.split("test")]

    def slowly(batch):
        sizes.append(len(batch))
        time.sleep(0.2 * (len(sizes) == 1))
        return model.summarise(batch)

    batching = Batching(SimpleNamespace(id=model.id, summarise=slowly))
    with ThreadPoolExecutor(8) as pool:
        answers = [pool.submit(batching.summarise, [each]) for each in (*items, None)]
    assert [each.result()[0] for each in answers[:-1]] == model.summarise(items)
    assert (max(sizes) > 1, type(answers[-1].exception())) == (True, AttributeError)
