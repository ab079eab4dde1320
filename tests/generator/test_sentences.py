"""What the bundled models write."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.corpus import Corpus
from generator.evaluation.report import Judge, report
from generator.summary import Cause
from generator.wikidata.dump import read_entities
from generator.wikidata.facts import gather
from generator.wikidata.sources import MemorySource
from tests.wikibase import MAN, WOMAN, entity, facts_of, poet, quantity, statement, text, time, typed, village

DEAD = {"P569": time("1901-08-23"), "P570": time("1980-02-01")}
FILM = {"eo": "Kajra nokto", "ar": "ليلة القاهرة", "P31": "Q11424", "P495": "Q79", "P57": "Q7"}
DIRECTORS = [entity("Q7", eo="Salma Nur", ar="سلمى نور"), entity("Q8")]


@pytest.fixture
def summarise(models):
    return lambda code, item, *others: models[code].summarise([facts_of(item, *others)])[0]


@pytest.fixture
def wordings(summarise):
    """All wordings as one text, for what none of them may hold."""
    return lambda *arguments: " ".join(each.text for each in summarise(*arguments).wordings)


@pytest.mark.parametrize(
    ("code", "item", "parts"),
    [
        ("eo", poet(), ["naskiĝis la 23-an de aŭgusto 1961", "estas libana poetino"]),
        ("eo", poet(P21=MAN, **DEAD), ["de aŭgusto 1901", "de februaro 1980", "estis libana poeto."]),
        ("eo", poet(P21=None), ["libana poeto."]),
        ("eo", poet(P570="somevalue"), ["estis"]),
        ("eo", poet(P569=time("1700")), ["estis"]),
        ("eo", poet(P569=time("-582", 7)), ["6-a jarcento a.K."]),
        ("eo", poet(P569=statement(time("1961"), P1480="Q5727902")), ["ĉirkaŭ 1961"]),
        ("eo", poet(P27="Q34266", **DEAD), ["poetino el la Rusia Imperio"]),
        ("eo", poet(P106=None, **DEAD), ["naskiĝis la 23-an de aŭgusto 1901 kaj mortis la 1-an de februaro 1980."]),
        ("eo", village(), ["estas", "vilaĝo", "departemento Creuse", "ranc"]),
        ("eo", village(P576=time("2016")), ["estis"]),
        ("eo", village(P31="Q747074", P17="Q38", P131=None), ["Lavalette estas komunumo de Italio."]),
        ("ar", poet(), ["23 أغسطس 1961", "شاعرة لبنانية"]),
        ("ar", poet(P106="Q36180", P27="Q79"), ["كاتبة مصرية"]),
        ("ar", poet(P21=MAN, P106="Q937857", P27="Q30"), ["لاعب كرة قدم أمريكي"]),
        ("ar", poet(P21=MAN, P106="Q177220"), ["مغنٍّ لبناني"]),
        ("ar", poet(P106="Q177220"), ["مغنية لبنانية"]),
        ("ar", entity("Q3", ar="أوبرا", en="opera", P31="Q11424", P279="Q1"), ["الأوبرا فيلم."]),
        ("eo", entity("Q3", eo="23-a de januaro", P31="Q8261"), ["La 23-a de januaro estas"]),
        ("ar", village(), ["إحدى قرى إقليم كروز", "في فرنسا"]),
        ("ar", village(P576=time("2016")), ["قرية سابقة"]),
    ],
)
def test_it_says_enough_in_good_grammar(summarise, code, item, parts):
    sentence = summarise(code, item).text
    assert [part for part in parts if part not in sentence] == [], sentence


def test_arabic_agrees_throughout(wordings):
    def words(item):
        return {
            word.removeprefix("و") if word.endswith(("توفي", "توفيت")) else word
            for word in re.findall(r"\w+", wordings("ar", item))
        }

    masculine, feminine = {"هو", "ولد", "توفي", "يقع"}, {"هي", "ولدت", "توفيت", "تقع"}
    life = DEAD | {"P19": "Q85", "P20": "Q90"}
    for item in (poet(P21=WOMAN, **life), village()):
        assert words(item) & feminine
        assert not words(item) & masculine
    for item in (poet(P21=MAN, **life), village(P31="Q4022")):
        assert words(item) & masculine
        assert not words(item) & feminine


@pytest.mark.parametrize(
    ("code", "parts"), [("eo", ["egipta filmo", "1959", "Salma Nur"]), ("ar", ["فيلم مصري", "1959", "سلمى نور"])]
)
def test_a_film(summarise, code, parts):
    sentence = summarise(code, entity("Q3", P577=[time("1961-02-03"), time("1959-05-06")], **FILM), *DIRECTORS).text
    assert all(part in sentence for part in parts), sentence


def test_one_of_two_directors_is_not_given_the_whole_credit(wordings):
    assert "Salma" not in wordings("eo", entity("Q3", **FILM | {"P57": ["Q7", "Q8"]}), *DIRECTORS)


@pytest.mark.parametrize(
    ("code", "parts"),
    [("eo", ["specio", "genro Panthera", "familio de Felisedoj"]), ("ar", ["نوع", "جنس Panthera", "فصيلة السنوريات"])],
)
def test_a_taxon(summarise, code, parts):
    tiger = entity("Q3", eo="tigro", ar="ببر", P225="Panthera tigris", P105="Q7432", P171="Q11")
    above = [entity("Q11", P225="Panthera", P105="Q34740", P171="Q12"), entity("Q12", P105="Q12000", P171="Q13")]
    sentence = summarise(code, tiger, *above, entity("Q13", eo="Felisedoj", ar="سنوريات", P105="Q35409")).text
    assert all(part in sentence for part in ["Panthera tigris)", *parts]), sentence


def test_wikidatas_own_forms_come_first_and_serve_unseen_values(summarise):
    king = entity("Q71", eo="reĝo de birdoj", ar="رجل فضاء", P2521=text("رائدة فضاء", "ar"))
    land = entity("Q72", eo="Zubrovko", ar="زوبروفكا", P1549=[text("زوبروفكية", "ar"), text("زوبروفكي", "ar")])
    assert "رائدة فضاء زوبروفكية" in summarise("ar", poet(P106="Q71", P27="Q72"), king, land).text
    assert "reĝino de birdoj el Zubrovko" in summarise("eo", poet(P106="Q71", P27="Q72"), king, land).text


def test_the_latest_population_comes_with_its_year(summarise):
    counts = [statement(quantity(count), P585=time(year)) for count, year in ((900, "2000"), (21983, "2010"))]
    world = [
        entity("Q155", eo="Brazilo"),
        entity("Q3184121", eo="municipo de Brazilo"),
        entity("Q485258", eo="subŝtato de Brazilo"),
    ]
    town = village(P31="Q3184121", P17="Q155", P131="Q73", P1082=counts)
    sentence = summarise("eo", town, *world, entity("Q73", eo="Bahio", P31="Q485258")).text
    assert sentence.endswith("brazila subŝtato Bahio kaj havis 21\u00a0983 loĝantojn en 2010.")


def test_the_description_chooses_among_occupations_and_countries(wordings):
    fields = {"P21": MAN, "P106": ["Q33231", "Q33999", "Q2526255"], "P27": ["Q96", "Q30"]}
    written = wordings("eo", poet(description="Mexican-born American film director", **fields))
    assert "usona filmreĝisoro" in written
    assert not re.search("fotisto|aktoro|[Mm]eksik", written)


@pytest.mark.parametrize(
    ("item", "absent"),
    [
        (poet(P27=["Q96", "Q30"]), "[Mm]eksik|[Uu]son"),
        (poet(P27=["Q96", "Q34266"], **DEAD), "[Mm]eksik"),
        (village(P31=["Q532", "Q161243"], P131=None), "[Ff]ranc"),
        (village(P576=time("1802"), P1082=statement(quantity(500), P585=time("2010"))), "estis"),
        (village(), "en Creuse"),
        (village(P131="Q76"), "Soveta"),
        (village(P31=["Q486972", "Q532"]), "loĝloko"),
        (poet(P27="Q96", description="Russian poet"), "[Mm]eksik|[Rr]us"),
        (poet(P106=[statement("Q33999", P582=time("1990")), "Q49757"]), "aktor"),
        (poet(P569=[time("1961-08-23"), time("1961-09-02")]), "aŭgusto|septembro"),
        (poet(P569=time("1961-01-01", 9)), "januaro"),
        (poet(P19="Q74"), "District"),
        (village(P17=[statement("Q38", P582=time("1860")), "Q142"]), "[Ii]tal"),
        (village(P31="Q4022", P17=["Q38", "Q142"], P131=None), "[Ii]tal|[Ff]ranc"),
        (village(P1082=quantity(500)), "00"),
        (village(P131="Q2000"), "Lavalette.*Lavalette.*Lavalette.*Lavalette|en Lavalette"),
        (entity("Q75", eo="Zubrovko", P31="Q6256", P17="Q75"), "en Zubrovko|de Zubrovko"),
    ],
)
def test_nothing_ended_doubtful_circular_or_english(wordings, item, absent):
    written = wordings(
        "eo",
        item,
        entity("Q74", en="Balaband Rural District"),
        entity("Q486972"),
        entity("Q76", en="Kirghiz Soviet Socialist Republic", eo="Kirgiza Soveta Respubliko"),
    )
    assert written
    assert not re.search(absent, written)


@pytest.mark.parametrize(
    ("code", "item", "cause"),
    [
        ("ar", poet(ar=None, mul="Nadia Haddad"), Cause.NO_NAME),
        ("eo", village(eo=None, en="Upper Lake Park"), Cause.NO_NAME),
        ("ar", poet(P21=None), Cause.NO_GENDER),
        ("ar", poet(P21="Q48270"), Cause.NO_GENDER),
        ("eo", poet(P569=None), Cause.NO_DATES),
        ("eo", poet(P106=None), Cause.NO_OCCUPATION),
        ("eo", poet(P106="Q999"), Cause.NO_OCCUPATION_LABEL),
        ("eo", village(P31=None), Cause.NO_CLASS),
        ("eo", village(P31="Q999"), Cause.NO_CLASS_LABEL),
        ("eo", village(P31="Q4167410"), Cause.NOT_A_TOPIC),
        ("eo", entity("Q3", eo="Rivero Bo", P31="Q4022"), Cause.TOO_THIN),
    ],
)
def test_it_declines_with_a_reason(summarise, code, item, cause):
    summary = summarise(code, item)
    assert (summary.text, summary.cause, summary.spans) == (None, cause, ())
    assert summary.reason


def test_a_name_in_the_same_script_may_fall_back(summarise):
    assert summarise("eo", poet(eo=None, mul="Nadia Haddad")).text.startswith("Nadia Haddad")


def test_up_to_three_different_wordings(summarise):
    texts = [each.text for each in summarise("ar", poet(P19="Q85", P20="Q90", **DEAD)).wordings]
    assert 2 <= len(set(texts)) == len(texts) <= 3


def test_threads_share_a_model(models):
    items = [facts_of(poet(P569=time(str(year)))) for year in range(1930, 1946)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: models["eo"].summarise([each])[0], items)) == models["eo"].summarise(items)


optional = lambda *choices: st.sampled_from([None, *choices])  # noqa: E731
dates = st.none() | st.dates().map(lambda date: time(date.isoformat()))
countries, places = (
    optional("Q79", "Q38", "Q30", "Q34266", ["Q96", "Q142"]),
    optional("Q85", "Q90", "Q3353", "somevalue"),
)
occupations = st.lists(st.sampled_from(["Q36180", "Q49757", "Q33231", "Q33999", "Q937857"]), min_size=1, unique=True)
people = st.builds(
    poet,
    P21=st.sampled_from([WOMAN, MAN]),
    P27=countries,
    P106=occupations,
    P569=dates,
    P570=dates,
    P19=places,
    P20=places,
)
things = st.builds(
    village,
    P31=st.sampled_from(["Q515", "Q4022", "Q11424", "Q747074"]),
    P17=countries,
    P131=places,
    P495=countries,
    P577=dates,
    P1082=st.none() | st.integers(0, 10**7).map(quantity),
)


@given(st.sampled_from(["ar", "eo"]), people | things)
def test_all_but_the_languages_own_few_words_lies_in_a_span_of_a_fact(models, code, item):
    facts, language = facts_of(item), models[code].language
    own_words = {form for name, word in language.words.items() for form in (name, word.past, word.feminine)}
    for wording in models[code].summarise([facts])[0].wordings:
        rest = wording.text
        for span in reversed(wording.spans):
            rest = f"{rest[: span.start]} {rest[span.end :]}"
            held = {facts.key(each.value) for each in facts.statements(span.property)}
            assert span.kind == "item" or (span.via or span.value) in held
        words = re.findall(r"\w+", rest.lower())
        assert all(word in own_words or (word[0] == "و" and word[1:] in own_words) for word in words), wording.text
        assert wording.text.count("(") == wording.text.count(")")
        assert wording.text.endswith(".")
        assert not re.search(r"\s[,،.):]|\(\s|  |\b[وبل] |\.\.", wording.text)


@given(st.sampled_from(["ar", "eo"]), people | things, st.randoms())
@settings(max_examples=40)
def test_the_order_of_properties_changes_nothing_and_a_removed_fact_is_gone(models, code, item, random):
    def summary(claims):
        return models[code].summarise([facts_of(item | {"claims": dict(claims)})])[0]

    claims = list(item["claims"].items())
    before = summary(claims)
    assert summary(random.sample(claims, len(claims))) == before
    for span in (each for each in before.spans if each.kind == "fact"):
        after = summary(each for each in claims if each[0] != span.property)
        assert all(other.property != span.property for wording in after.wordings for other in wording.spans)


@given(st.sampled_from([("Q79", "egipta"), ("Q38", "itala"), ("Q96", "meksika")]), st.integers(1930, 2010))
@settings(max_examples=15)
def test_a_swapped_fact_is_followed(models, country, year):
    (summary,) = models["eo"].summarise([facts_of(poet(ar=None, P27=country[0], P569=time(str(year))))])
    assert summary.text == f"Nadia Haddad (naskiĝis en {year}) estas {country[1]} poetino."


def test_an_item_with_very_many_statements(summarise):
    many = {f"P{10000 + number}": typed("external-id", "string", str(number)) for number in range(1500)}
    assert summarise("eo", poet(**many)).text == summarise("eo", poet()).text


@pytest.mark.parametrize("code", ["ar", "eo"])
def test_no_hole_and_nothing_unsupported_in_the_validation_split(shared_data, models, code):
    corpus = Corpus(shared_data / code)
    articles = corpus.split("valid")
    texts = [each.text for each in models[code].summarise([article.facts for article in articles])]
    scores = report(Judge(corpus.source, models[code].language)(articles, texts))
    assert (scores.with_hole, scores.unsupported) == (0, 0)
    assert scores.written > 70


def test_whole_real_entities(shared_data, models):
    files = [shared_data / "eo" / "entities.json.gz", *(shared_data / "entities").iterdir()]
    source = MemorySource(each for file in files for each in read_entities(file))
    adams, palme = (each.text for each in models["eo"].summarise(list(gather(source, ["Q42", "Q53713"]).values())))
    assert re.search(r"1952.*2001.* estis brita .*verkisto", adams)
    assert re.search(r"1927.*1986.* estis sveda politikisto", palme)
