import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.corpus.sentences import first_sentences
from generator.languages import load_language

# What comes before the sentence, the sentence, and what follows it.
OPENINGS = {
    "eo": [
        ("", "Paul Dukas (n. 1865, m. 1935) estis komponisto.", " Li verkis."),
        ("", "Kirilo, n. ĉ. 376 en Aleksandrio, estis episkopo.", " Li verkis."),
        ("", "La verkisto J. R. R. Tolkien loĝis en St. Ives.", " Tie li verkis."),
        ("", "Ludoviko la 14. estis reĝo de Francio.", " Li mortis."),
        ("", "1. FC Köln estas klubo de Germanio.", " Ĝi ludas."),
        ("", "Cezaro estis murdita en 44 a.K.", " Li estis konsulo."),
        ("", "La filmo Oklahoma! (1955) estas komedio pri Amazon.com kaj ASP.NET.", " Ĝi daŭras."),
        ("", "Ijuw estas distrikto de Nauro.", "Ĝi situas oriente."),
        ("", "Bo (germane Bo estas urbo en Germanio.", " Ĝi havas lagon."),
        ("", "Bo estas urbo kun 3.500 loĝantoj", ""),
        ("Pri la aliaj signifoj de OME rigardu en OME.", "Ome estas komunumo de Italio.", ""),
        ("Ne konfuzu kun Bo Bo! Ĉi tiu artikolo temas pri urbo. ", "Bo estas urbo.", ""),
        ("Por samtitola artikolo vidu la paĝon Bo (rivero)\n", "Bo estas urbo.", "\nHistorio"),
        ("Koordinatoj: 48° 51′ N, 2° 21′ O\ufeff / 48.85°N 2.35°O / 48.85; 2.35 ", "Parizo estas urbo.", ""),
        ("Por aliaj signifoj, bv. rigardi la paĝon: Bo (apartigilo). ", "Bo estas urbo.", ""),
        ("Por samtitola artikolo vidu la paĝon Bo (rivero) ", "Bo estas urbo.", " Ĝi kuŝas ĉe Sejno."),
        ("", "Bo estis filo de Karlo V.", " Li mortis june."),
        ("46°12′N 6°0′O", "La Kantono Ĝenevo estas kantono.", ""),
    ],
    "ar": [
        ("", "سلمى نور (و. 1961 - ت. 2001) شاعرة لبنانية.", " عاشت في بيروت."),
        ("", "الطبيب المصري المعروف د. أحمد زكي هو جراح.", " ولد في طنطا."),
        ("", "حكم رمسيس الثالث سنة 1183 ق.م. وهو فرعون مصري.", " دفن في طيبة."),
        ("", "سلمى نور أو سلمى، و. 1961 في بيروت، شاعرة.", " عاشت هناك."),
        ("", "بي جيز فرقة تأسست عام 1958 م.", " أعضاؤها ثلاثة."),
        ("", "ولد أحمد سنة 1900 م. في القاهرة وهو كاتب.", ""),
        ("لمعانٍ أخرى، طالع تبوك (توضيح). ", "تبوك مدينة سعودية.", ""),
        ("هذه المقالة عن المدينة. لتصفح عناوين مشابهة، انظر تبوك (توضيح). ", "تبوك مدينة سعودية.", ""),
        ("إحداثيات: 28°23′N 36°35′E / 28.38°N 36.58°E / 28.38; 36.58 ", "تبوك مدينة سعودية.", ""),
    ],
}


@pytest.mark.parametrize(("code", "parts"), [(code, each) for code, cases in OPENINGS.items() for each in cases])
def test_the_true_first_sentence(code, parts):
    assert first_sentences("".join(parts), load_language(code)) == parts[1]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Paul Dukas (n.",
        "Jen la urboj de la lando:",
        "Ne konfuzu kun Bo.",
        "Ne konfuzu kun Ba Ba Bo estas urbo. Ĝi kuŝas tie.",
        "a b " * 999,
    ],
)
def test_some_pages_have_none(text):
    assert first_sentences(text, load_language("eo")) is None


def test_two_sentences():
    assert first_sentences("Bo estas urbo. Ĝi estas ĉ. 3 km longa. Fino de ĉio.", load_language("eo"), 2) == (
        "Bo estas urbo. Ĝi estas ĉ. 3 km longa."
    )


@given(st.lists(st.sampled_from([*"().!«» ,:\n", "n", "Bo", "estas", "3", "a.K", "ق.م", "°"])).map("".join))
def test_a_sentence_is_its_own_first_sentence(text):
    language = load_language("eo")
    if sentence := first_sentences(f"Bo estas urbo {text}", language):
        assert sentence.startswith("Bo estas urbo")
        assert "\n" not in sentence
