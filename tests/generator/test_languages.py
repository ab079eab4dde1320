import pytest

from generator.languages import language_codes, load_language
from generator.languages.dates import write_date, write_number
from generator.languages.nations import nations
from generator.templating.slots import Form, Role
from generator.wikidata.values import Time

AR, EO = load_language("ar"), load_language("eo")


@pytest.mark.parametrize(
    ("time", "esperanto", "arabic"),
    [
        (Time(1859, 12, 15, 11), "15-a de decembro 1859", "15 ديسمبر 1859"),
        (Time(1961, 8, 0, 10), "aŭgusto 1961", "أغسطس 1961"),
        (Time(1990), "1990", "1990"),
        (Time(1994, precision=8), "1990-aj jaroj", "عقد 1990"),
        (Time(1900, precision=7), "19-a jarcento", "القرن 19"),
        (Time(1901, precision=7), "20-a jarcento", "القرن 20"),
        (Time(2000, precision=7), "20-a jarcento", "القرن 20"),
        (Time(-582, precision=7, julian=True), "6-a jarcento a.K.", "القرن 6 ق.م"),
        (Time(-2500, precision=6), "3-a jarmilo a.K.", "الألفية 3 ق.م"),
        (Time(-66_000_000, precision=3), "antaŭ 66\u00a0000\u00a0000 jaroj", "قبل 66,000,000 سنة"),
    ],
)
def test_dates(time, esperanto, arabic):
    assert (write_date(time, EO), write_date(time, AR)) == (esperanto, arabic)


def test_a_date_as_an_adverb():
    assert write_date(Time(1859, 12, 15, 11), EO, adverbial=True) == "la 15-an de decembro 1859"
    assert write_date(Time(1859), AR, adverbial=True) == "عام 1859"


def test_numbers_have_western_digits():
    assert (write_number(21983, EO), write_number(21983, AR)) == ("21\u00a0983", "21,983")


@pytest.mark.parametrize(
    ("language", "noun", "feminine"),
    [
        (EO, "verkisto", "verkistino"),
        (EO, "universitata instruisto", "universitata instruistino"),
        (EO, "verkisto de infanlibroj", "verkistino de infanlibroj"),
        (EO, "modelo", "modelo"),
        (AR, "كاتب", "كاتبة"),
        (AR, "ممثل مسرحي", "ممثلة مسرحية"),
        (AR, "لاعب كرة قدم", "لاعبة كرة قدم"),
        (AR, "كاتب أغاني", "كاتبة أغاني"),
        (AR, "كاتب خيال علمي", "كاتبة خيال علمي"),
        (AR, "مغن مؤلف", "مغنية مؤلفة"),
        (AR, "رجل دين", None),
    ],
)
def test_feminine_nouns(language, noun, feminine):
    assert language.morphology.feminine_noun(noun) == feminine


@pytest.mark.parametrize(
    "label", ["أقاليم فرنسا", "حركات دينية", "دول عابرة للقارات", "أمريكيون أصليون", "سوق الأوراق"]
)
def test_a_plural_or_definite_arabic_label_is_no_predicate(label):
    assert not AR.morphology.is_singular(label)


@pytest.mark.parametrize(("prefix", "word", "joined"), [("ل", "الكاتب", "للكاتب"), ("ب", "القاهرة", "بالقاهرة")])
def test_arabic_particles(prefix, word, joined):
    assert AR.morphology.attach(prefix, word) == joined


@pytest.mark.parametrize("code", language_codes())
def test_settings_name_only_what_exists(code):
    language = load_language(code)
    placeholders = {*Role, *(f"{role}:{form}" for role in Role for form in Form)}
    assert {each for word in language.words.values() for each in word.introduces} <= placeholders
    assert {each for word in language.words.values() for each in word.after} <= {*language.words, "("}
    assert language.demonyms.keys() <= nations().keys()
