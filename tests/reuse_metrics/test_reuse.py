import csv
import doctest
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reuse_metrics
from reuse_metrics import categorise, mark, measure, shown_text, tokenize

SENTENCE = "Zamenhof (naskiĝis la 15-an de decembro 1859) estis kuracisto."


def test_the_example_in_the_docstring():
    assert doctest.testmod(reuse_metrics) == (0, 2)


def test_a_token_is_a_word_or_one_mark():
    assert tokenize("La 23-an (!)") == ["la", "23", "-", "an", "(", "!", ")"]


@pytest.mark.parametrize(("score", "category"), [(1, "WD"), (0.66, "WD"), (0.659, "PD"), (0.33, "PD"), (0.329, "ND")])
def test_thresholds(score, category):
    assert categorise(score) == category


@pytest.mark.parametrize(
    "edited",
    [
        SENTENCE.upper(),
        unicodedata.normalize("NFD", SENTENCE),
        "'''Zamenhof''' (naskiĝis la 15-an de [[decembro]] 1859) estis [[Medicino|kuracisto]].",
        "{{Informkesto homo|nomo=X}}\nZamenhof (naskiĝis {{daton|15|decembro|1859}}) estis<ref>Fonto</ref> kuracisto.",
        "Zamenhof [[Dosiero:Z.jpg|eta|Bildo]](naskiĝis la 15-an de decembro&nbsp;1859) <!-- x -->estis kuracisto.",
    ],
)
def test_spelling_and_markup_cost_nothing(edited):
    assert measure(SENTENCE, edited).score == 1


def test_arabic_vowels_tatweel_and_direction_marks_cost_nothing():
    assert measure("هي شاعرة لبنانية.", "\u200fهِيَ شاعـــرةٌ ـ لُبنانيّة\u200e.").score == 1


def test_a_sentence_kept_only_in_a_reference_is_not_reused():
    assert measure(SENTENCE, f"Io alia.<ref>{SENTENCE}</ref>").score == 0


@given(st.text(min_size=1).filter(tokenize) | st.sampled_from(["*NSYNC estas grupo.", "A ''b'' [[c]] d", "Du"]))
def test_any_sentence_left_untouched_scores_one(sentence):
    assert measure(sentence, sentence).score == 1


@given(*[st.text("ab ĉ.ـَ\u200f", min_size=1, max_size=40).filter(tokenize)] * 2)
def test_marked_passages_are_the_tiles(generated, edited):
    reuse = measure(generated, edited)
    left, right = (
        {each.tile: tokenize(each.text) for each in side if each.tile is not None}
        for side in mark(generated, edited, reuse)
    )
    assert left == right
    assert [len(left[number]) for number in sorted(left)] == [each.length for each in reuse.tiles]


def test_an_empty_sentence_has_no_score():
    with pytest.raises(ValueError, match="empty"):
        measure(" ", "teksto")


def test_the_published_edits(shared_data):
    with (shared_data / "studies" / "edits.csv").open(encoding="utf-8") as file:
        counts = Counter(
            (row["language"], measure(row["generated"], row["edited"]).category) for row in csv.DictReader(file)
        )
    assert [counts[code, each] for code in ("ar", "eo") for each in ("WD", "PD", "ND")] == [11, 11, 14, 33, 21, 16]


def test_a_long_article_is_read_as_markup_and_a_tangle_as_plain_text():
    row = "|-\n| 1999 || [[Filmo]] || ''tri''\n"
    assert shown_text(f"[[Gera|Urbo]]<ref>a</ref>\n{{|\n{row * 300}|}}") == "Urbo"
    assert shown_text(tangle := "[[Gera]] " + "{{a|" * 2000) == tangle
