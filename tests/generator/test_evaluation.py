import json

import pytest

from generator.corpus import Article
from generator.evaluation.parent import parent
from generator.evaluation.report import Judge, report
from generator.languages import load_language
from generator.wikidata.sources import MemorySource
from tests.wikibase import WORLD, entity, facts_of, poet, read

REAL = {
    "eo": "Nadia Haddad (naskiĝis en 1961) estas libana poetino.",
    "ar": "نادية حداد (مواليد 1961) هي شاعرة لبنانية.",
}


def judged(code, *texts):
    source = MemorySource(map(read, [*WORLD, poet(), entity("Q9", P106="Q33999", P19="Q90")]))
    return Judge(source, load_language(code))([Article(facts_of(poet()), REAL[code])] * len(texts), texts)


@pytest.mark.parametrize(
    ("code", "text", "is_unsupported"),
    [
        ("eo", "Nadia HADDAD (naskiĝis la 23-an de aŭgusto 1961) estas poetino el Libano.", False),
        ("eo", "Nadia Haddad (naskiĝis en 1962) estas poetino.", True),
        ("eo", "Nadia Haddad (naskiĝis la 23-an de majo 1961) estas poetino.", True),
        ("eo", "Nadia Haddad estas poetino en Tiro.", True),
        ("eo", "Nadia Haddad estas irana poetino.", True),
        ("eo", "Nadia Haddad estas aktorino.", True),
        ("ar", "نادية حداد هي شاعرة لبنانية ولدت في 23 أغسطس 1961 بلبنان.", False),
        ("ar", "نادية حداد هي شاعرة إيرانية.", True),
        ("ar", "نادية حداد هي شاعرة وممثلة.", True),
        ("ar", "نادية حداد هي شاعرة ولدت بباريس.", True),
        ("ar", "نادية حداد (Smith) هي شاعرة.", True),
    ],
)
def test_the_checker(code, text, is_unsupported):
    assert bool(judged(code, text)[0].unsupported) == is_unsupported


def test_shares_count_bare_and_declined_sentences_as_not_reused():
    scores = report(
        judged("eo", REAL["eo"], None, "Nadia Haddad estas poetino.", "Nadia Haddad estas <rare> poetino .")
    )
    assert (scores.written, scores.bare, scores.with_hole, scores.wd, scores.nd) == (75, 25, 25, 25, 75)
    assert scores.fact_recall == round(100 * (3 + 0 + 1 + 1) / 12, 1)


def test_parent_forgives_what_the_table_holds_and_nothing_else():
    reference, table = list("abcdef"), [list("ab"), list("x")]
    assert parent(reference, reference, [list("ab")]) == pytest.approx(1)
    assert parent([*reference, "x"], reference, table) > parent([*reference, "y"], reference, table)
    assert parent([], reference, table) == 0


def test_the_published_outputs_score_as_published(shared_data, run):
    outputs = shared_data / "outputs" / "eo-test-published-gru.jsonl"
    figures = json.loads(run("evaluate", shared_data / "eo", "--lang", "eo", "--outputs", outputs, "--json"))
    assert (figures["bleu"], round(figures["chrf"]), round(figures["with_hole"])) == (34.36, 51, 61)
    assert figures["unsupported"] >= 35
