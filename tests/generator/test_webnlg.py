import json
import random
import re
from itertools import combinations, islice

import pytest

from generator.webnlg.data import Entry, Triple, read_file
from generator.webnlg.notation import Graph, Spellings, read_text
from generator.webnlg.selection import MODELS, Bigrams, best_subtrees
from generator.webnlg.statistics import overlap, shape
from tests.corpora import name_of
from tests.wikibase import WORLD, as_dump, poet

ENTRANTS = {
    "baseline_sorted": "Baseline",
    "melbourne": "GKB_Unimelb",
    "adaptcentre": "ADAPT_Centre",
    "upf-forge": "UPF-TALN",
    "tilburg-nmt": "Tilburg_University-1",
    "tilburg-smt": "Tilburg_University-2",
    "tilburg-template": "Tilburg_University-3",
    "pkuwriter": "PKUWriter",
    "uit-vietnam": "UIT-DANGNT-CLNLP",
}


def entry(number, category="Person", named=None):
    """A chain of two, or one triple whose property is said by its name."""
    one, other, third = (f"{prefix}_{name_of(number)}" for prefix in ("Ann", "Port", "Isle"))
    if number % 2 and not named:
        triples = [(other, "country", third), (one, "birthPlace", other)]
        text = f"{one} was born in {other}, which lies in {third}."
    else:
        name, words = named or [("leader", "leader"), ("mainDish", "main dish"), ("owner", "owner")][number % 3]
        triples, text = [(one, name, other)], f"The {words} of {one} is {other}."
    inner = "".join(f"<mtriple>{' | '.join(each)}</mtriple>" for each in triples)
    lex = f"<lex>{text.replace('_', ' ')}</lex>"
    return (
        f'<entry category="{category}" eid="Id{number}"><modifiedtripleset>{inner}</modifiedtripleset>{lex * 2}</entry>'
    )


@pytest.fixture
def folder(tmp_path):
    test = [entry(501), entry(502, "Ship", ("topSpeed", "top speed"))]
    for name, entries in {"train": map(entry, range(60)), "dev": map(entry, range(60, 66)), "test": test}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "all.xml").write_text(f"<benchmark><entries>{''.join(entries)}</entries></benchmark>")
    return tmp_path


def test_it_learns_chains_and_says_an_unseen_property_by_its_name(run, refused, folder):
    run("webnlg", "train", folder, "--out", folder / "model", "--epochs", 6, "--hidden-size", 48)
    written = run("webnlg", "generate", folder, "--model", folder / "model")
    assert written.splitlines() == [each.references[0] for each in read_file(folder / "test" / "all.xml")]
    (folder / "out.txt").write_text(written)
    (scores,) = json.loads(run("webnlg", "score", folder, folder / "out.txt", "--json")).values()
    assert scores == {"seen": 100, "unseen": 100, "all": 100}
    assert "webnlg generate" in refused("generate", "--lang", "eo", "--model", folder / "model", "Q615")


@pytest.mark.parametrize(
    ("triples", "text"),
    [
        (['Alan_Bean | birthDate | "1932-03-15"'], "Alan Bean was born on March 15th, 1932."),
        (
            ["Abilene,_Texas | isPartOf | Texas", "Texas | language | English_language"],
            "Abilene is part of Texas, where English is spoken.",
        ),
        (["ALV_X-1 | diameter | 1.524 (metres)"], "The diameter of the ALV X-1 is 1.524 metres."),
    ],
)
def test_a_text_comes_back_from_its_template(triples, text):
    own = Entry("", tuple(Triple(*each.split(" | ")) for each in triples), ())
    template = Graph(own.triples).template(*read_text(own, text))
    assert not re.search(r"Alan|Texas|ALV|\d", " ".join(each for each in template if isinstance(each, str)))
    assert Graph(own.triples).realise(template, Spellings()) == text


def test_the_entrants_published_bleu(run, shared_data):
    folder = shared_data / "webnlg"
    files = [folder / "outputs" / "2017" / f"{name}.txt" for name in ENTRANTS]
    scores = json.loads(run("webnlg", "score", folder, *files, "--json")).values()
    for team, own in zip(ENTRANTS.values(), scores, strict=True):
        published = (
            (folder / "scores_2017" / f"bleu3ref-{team}_{part}-cat.txt").read_text() for part in ("old", "new", "all")
        )
        assert list(own.values()) == [float(re.search(r"BLEU = ([\d.]+)", each)[1]) for each in published]


def test_statistics(run, folder):
    figures = json.loads(run("webnlg", "stats", folder, "--json"))["train"]
    assert [figures[each] for each in ("inputs", "texts", "properties", "input_patterns", "shapes")] == [
        60,
        120,
        5,
        4,
        2,
    ]
    siblings, chain = [Triple("a", "p", "b"), Triple("a", "q", "c")], [Triple("b", "r", "c"), Triple("a", "p", "b")]
    assert (shape(siblings), shape(chain)) == ("(()())", "((()))")
    assert overlap([siblings, chain, siblings[:1]]) == pytest.approx((1 / 4 + 1 / 3 + 1 / 3) / 3)


def is_tree(triples):
    reached = {"n0"}
    for _ in triples:
        reached |= {each.object for each in triples if each.subject in reached}
    return len(reached) == len(triples) + 1


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", range(1, 4))
def test_the_program_finds_what_trying_every_subtree_finds(model, seed):
    dice = random.Random(seed)
    graphs = [
        list({Triple(f"n{dice.randrange(4)}", dice.choice("pqrst"), f"n{dice.randrange(7)}") for _ in range(12)})
        for _ in range(9)
    ]
    graph, bigrams = sorted(graphs[0]), Bigrams(graphs, MODELS[model])
    trees = filter(is_tree, combinations(graph, 3))
    scores = sorted((sum(bigrams.weight(*pair) for pair in combinations(each, 2)) for each in trees), reverse=True)
    found = list(islice(best_subtrees("n0", graph, bigrams, 3), 4))
    assert scores
    assert [each.score for each in found] == pytest.approx(scores[:4])
    assert all(is_tree(each.triples) for each in found)


def test_selection_from_either_kind_of_graph(run, refused, folder):
    chosen = run("webnlg", "select", folder, "Ann_Bod", "--size", 2, "--bigrams", "chain")
    assert "Ann_Bod | birthPlace | Port_Bod\n  Port_Bod | country | Isle_Bod" in chosen
    (folder / "items.json").write_bytes(as_dump([*WORLD, poet()]))
    assert len(run("webnlg", "select", folder / "items.json", "Q71000", "--count", 2, "--json").splitlines()) == 2
    assert "Check its spelling" in refused("webnlg", "select", folder, "Nobody")
    assert "Lower --size" in refused("webnlg", "select", folder, "Ann_Bod", "--size", 9)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<benchmark><entry>", "line 1"),
        ('<entry eid="Id7"><mtriple>a | b</mtriple></entry>', "Id7"),
        ("<benchmark/>", "no WebNLG entry"),
        (
            "<!DOCTYPE a [<!ENTITY e0 'xxxxxxxxxx'>"
            + "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
            + "]><a>&e9;</a>",
            "not well-formed",
        ),
    ],
)
def test_bad_xml_is_named(refused, folder, content, cause):
    (folder / "train" / "all.xml").write_text(content)
    assert cause in refused("webnlg", "stats", folder)


def test_outputs_must_match_the_entries(refused, folder):
    (folder / "out.txt").write_text("One line.\n")
    assert "1 lines for 2 entries" in refused("webnlg", "score", folder, folder / "out.txt")
