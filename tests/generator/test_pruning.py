import pytest

from generator.languages import load_language
from generator.templating.examples import PrunedExamples, align_all
from generator.templating.grammar import OPENING, Grammar
from generator.templating.lexicon import learn_lexicon
from generator.templating.mentions import Aligner
from generator.templating.naming import Lexicon, Namer
from generator.templating.realisation import realise
from generator.templating.selection import select
from generator.templating.slots import Form, Placeholder, Role
from tests.wikibase import entity, facts_of, poet, time, village

EO = load_language("eo")


def mentioned(code, item, sentence):
    language = load_language(code)
    brief = select(facts_of(item), Namer(language, Lexicon()))
    alignment = Aligner(language).align(sentence, brief)
    return {brief.slots[m.use.slot].role: " ".join(alignment.tokens[m.start : m.end]) for m in alignment.mentions}


def test_esperanto_mentions_in_any_form():
    assert mentioned("eo", poet(), "Nadia HADDAD (n. la 23-an de Aŭgusto, 1961) laŭdis libanan poetinon") == {
        "name": "Nadia HADDAD",
        "born": "la 23 - an de Aŭgusto , 1961",
        "nationality": "libanan",
        "occupation": "poetinon",
    }


def test_arabic_mentions_behind_particles_and_vowels():
    assert mentioned("ar", poet(P106="Q36180", P27="Q79"), "نادية حداد ممثلة وكاتِبة مصريه ولدت عام 1961م") == {
        "name": "نادية حداد",
        "occupation": "كاتبة",
        "nationality": "مصريه",
        "born": "عام 1961 م",
    }


@pytest.mark.parametrize(
    ("item", "sentence", "pruned"),
    [
        (poet(), "Nadia Haddad [ĥadad] (naskiĝis la 23-an de aŭgusto 1961 en Tiro) "
         "estas fama libana poetino kaj ministro.",
         "Nadia Haddad (naskiĝis la 23-an de aŭgusto 1961) estas libana poetino."),
        (village(), "Lavalette estas turisma urbeto en norda Francio, kiu havas kastelon.",
         "Lavalette estas vilaĝo en Francio."),
        (village(), "En Lavalette okazis batalo.", None),
    ],
)  # fmt: skip
def test_what_the_facts_lack_is_pruned_and_a_sentence_is_left(item, sentence, pruned):
    namer = Namer(EO, Lexicon())
    clean = [
        (facts_of(poet()), "Nadia Haddad (naskiĝis la 23-an de aŭgusto 1961) estas libana poetino."),
        (facts_of(village()), "Lavalette estas vilaĝo en Francio."),
    ]
    examples = PrunedExamples(align_all(clean * 2, namer), namer)(align_all([(facts_of(item), sentence)], namer))
    assert next((realise(each.template, each.brief, EO).text for each in examples), None) == pruned


def accepts(*links):
    state = OPENING
    for words, placeholder in links:
        role, _, form = placeholder.partition(":")
        state = state and Grammar(EO).advance(
            state, tuple(words.split()), Placeholder(Role(role), Form(form or "plain"))
        )
    return bool(state and state.can_end)


def test_the_grammar_accepts_a_plain_sentence():
    assert accepts(("", "name"), ("( naskiĝis", "born:adverbial"), ("en", "birthplace"), (") estas", "occupation"))


@pytest.mark.parametrize(
    "links",
    [
        [("", "name"), ("estas", "birthplace")],
        [("", "name"), ("estas", "occupation"), ("en", "birthplace")],
        [("", "name"), ("(", "died"), (") estas", "occupation")],
        [("", "name"), ("(", "born"), (") estas", "occupation")],
        [("", "name"), ("( naskiĝis", "died:adverbial"), (") estas", "occupation")],
        [("", "name"), ("estas", "kind"), ("kaj", "unit:titled")],
        [("", "name"), ("estas", "kind"), ("en la", "country:demonym")],
        [("", "name"), ("estas", "occupation"), (",", "occupation")],
        [("la", "name"), ("estas", "kind")],
    ],
)
def test_the_grammar_refuses_true_names_in_a_false_or_broken_sentence(links):
    assert not accepts(*links)


def test_a_demonym_is_learned_only_if_it_looks_like_its_country():
    country = entity("Q770077", eo="Zubrovko")
    facts = facts_of(village(P17="Q770077", P131=None), country)
    assert learn_lexicon([(facts, "Lavalette estas fervoja zubrovka vilaĝo.")] * 3, EO).demonyms == {
        "Q770077": "zubrovka"
    }
    assert learn_lexicon([(facts, "Lavalette estas fervoja vilaĝo.")] * 3, EO).demonyms == {}


def test_a_class_noun_is_learned_for_a_class_with_no_label():
    facts = facts_of(village(P31="Q88", P571=time("1900")), entity("Q88"))
    assert learn_lexicon([(facts, "Lavalette estas komunumo en Francio.")] * 10, EO).nouns == {"Q88": "komunumo"}
