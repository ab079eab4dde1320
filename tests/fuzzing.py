"""Each parser that Germo has of its own, as a function of bytes with a sample to start from.

A parser may refuse its input with InputError. Anything else that it raises is a fault.
"""

import json
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import islice

from generator.corpus.articles import lines_of, pages_in
from generator.corpus.folder import Line, read_lines
from generator.errors import InputError
from generator.languages import load_language
from generator.model_folder import BUNDLED_MODELS
from generator.models import load_model
from generator.progress import unwatched
from generator.webnlg.data import read_file
from generator.wikidata.dump import read_entities
from generator.wikidata.facts import gather
from generator.wikidata.sources import MemorySource
from generator.wikidata.topics import Topic
from reuse_metrics import mark, measure
from tests.corpora import as_shard, page
from tests.wikibase import as_dump, entity, poet, quantity, statement, text, time
from webapp.database import open_database
from webapp.items.catalogue import Catalogue
from webapp.items.search import identify
from webapp.items.sheet import Choices, Sheet
from webapp.items.table import Table, statements_of
from webapp.publishing.preview import Preview
from webapp.publishing.titles import check_title
from webapp.publishing.wikitext import Page
from webapp.studies.uploads import upload

LANGUAGES = [load_language(code) for code in ("ar", "eo")]
_model, _database = cache(lambda code: load_model(BUNDLED_MODELS / code, code, "cpu")), cache(open_database)


def entities(path):
    source = MemorySource(islice(read_entities(path), 9))
    for facts in gather(source, [each.id for each in islice(source, 1)]).values():
        for language in LANGUAGES:
            list(map(Table(language, {}).fact, statements_of(facts.item)))
            _model(language.code).brief(facts)


def articles(path):
    for language in LANGUAGES:
        list(lines_of(pages_in([path], 1, Counter(), unwatched), language, 2, Counter()))


def wikitext(path):
    edited, sentence = path.read_bytes().decode(errors="replace"), "Gera estas urbo en Germanio."
    mark(sentence, edited, measure(sentence, edited))
    sheet = Sheet(None, None, Topic.PLACE, None, None, 0, False, [], Choices(), {}, {}, {})
    Preview(Page(LANGUAGES[1], sheet, None).write(edited, "Gera"))


def typed(path):
    words = path.read_bytes().decode(errors="replace")
    identify(words, Catalogue(None, None))
    check_title(words, LANGUAGES[0], None)


def spreadsheet(path):
    upload(_database(path.with_name("uploads.sqlite3")), path.read_bytes(), "upload.csv")


_PERSON = poet(
    P19=statement("Q7", P585=time("-0044-03-15")), P2048=quantity("1.85", "Q11573"), P1559=text("Nadia", "fr")
)
_ENTRY = '<entry category="A" eid="1"><mtriple>A | b | "C"</mtriple><lex>A b &amp; C.</lex></entry>'
PARSERS = {
    "entities": (
        entities,
        as_dump([_PERSON, entity("Q7", eo="Tiro", P131="Q7"), entity("Q49757", eo="poeto", ar="شاعر")]),
    ),
    "articles": (articles, as_shard([page("Q1", "Por aliaj, vidu X.\nD-ro Ŝa (n. 1-a, ĉ. 1900) estis «x»؟ Du. Tri")])),
    "lines": (
        lambda path: list(read_lines(path, Line)),
        json.dumps({"item": "Q1", "sentence": "Ĉu.", "x": [[1]]}).encode(),
    ),
    "webnlg": (lambda path: list(read_file(path)), f'<?xml version="1.0" encoding="utf-8"?><a>{_ENTRY}</a>'.encode()),
    "wikitext": (
        wikitext,
        "'''Gera''' estas [[urbo|urbo]] {{daton|1|a|2}} &#x41;<ref name=a>[http://a b]</ref><ref name=a/>.\n\n"
        "== B ==\n* <br>{{lang|de|{{{1}}}}}<!-- c -->\n[[Kategorio:Ĉ]]".encode(),
    ),
    "typed": (typed, b"https://eo.m.wikipedia.org:443/w/index.php?title=Q42_%C4%88#a"),
    "ratings": (spreadsheet, b'T\nlanguage;participant;task;source;criterion;value\neo;"A";7;news;fluency;4,5\n'),
    "pairs": (spreadsheet, 'generated,edited,model,item\r\n"Gera estas, urbo",[[Gera]] ĉ,m,Q1\r\n'.encode()),
}


def feed(name, data, folder):
    """Whether the parser took it."""
    (path := folder / "input").write_bytes(data)
    with suppress(InputError):
        PARSERS[name][0](path)
        return True
    return False
