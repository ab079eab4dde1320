import html

import mwparserfromhell
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reuse_metrics import measure
from tests.wikibase import entity, poet, statement, text, time, typed
from webapp.drafts.desk import Desk
from webapp.items.samples import sample_ids
from webapp.publishing.manuscript import Manuscript
from webapp.publishing.wikitext import escape
from webapp.tables import Draft

pytestmark = pytest.mark.databases
SOURCES = [
    {"P854": typed("url", "string", "https://example.org/a]"), "P1476": text("Vivo [de] {{ŝi}}", "eo")},
    {"P143": "Q328"},
    {"P854": typed("url", "string", "https://fr.wikipedia.org/wiki/Nadia")},
    {"P854": typed("url", "string", "javascript:alert(1)")},
    {"P248": "Q8261"},
]


@pytest.fixture
def wikitext(app, editor, load):
    linked = [
        entity("Q49757", eo="poeto", ar="شاعر", description="d", sitelinks={"eowiki": "Poeto", "arwiki": "شاعر"}),
        entity("Q33999", eo="aktoro", ar="ممثل", description="d", sitelinks={"arwiki": "ممثل"}),
    ]
    born = statement(time("1961-08-23"), sources=SOURCES)
    load(
        poet(
            P569=born,
            P27="Q30",
            P106=["Q49757", "Q33999"],
            description="poet and actor",
            P166=statement("Q5", sources=[{"P248": "Q515"}]),
        ),
        *linked,
    )

    def wikitext(code, write=str, item="Q71000"):
        summary, database = editor.summary(code, item), app.extensions["germo"].database
        draft = editor.create(write(summary["text"]), summary=summary["id"]).json["id"]
        with app.app_context(), database() as session:
            revision = Desk(database, session.get(Draft, draft).editor).open(draft)
            return summary["text"], Manuscript(revision).wikitext("Nadia Haddad")

    return wikitext


def test_esperanto_house_style(wikitext):
    assert wikitext("eo", lambda sentence: f"{sentence} Ŝi verkas.")[1] == (
        "{{Informkesto homo}}\n"
        "'''Nadia Haddad''' (naskiĝis la {{Daton|23|aŭgusto|1961}}) estas usona [[Poeto|poetino]] kaj aktorino."
        "<ref>[https://example.org/a%5D Vivo &#91;de&#93; &#123;&#123;ŝi&#125;&#125;]</ref><ref>romano</ref>"
        " Ŝi verkas.\n\n== Referencoj ==\n{{Referencoj}}\n\n{{Ĝermo}}\n"
    )


def test_arabic_house_style(wikitext):
    written = wikitext("ar")[1]
    assert written.startswith("{{صندوق معلومات شخص}}\n'''نادية حداد'''")
    assert "[[شاعر|شاعرة]] و[[ممثل|ممثلة]]" in written
    assert written.endswith("== مراجع ==\n{{مراجع}}\n\n{{بذرة}}\n")


def test_the_editors_markup_is_left_alone_and_a_dropped_fact_loses_its_source(wikitext):
    own = "{{Alia kesto|nomo=Nadia Haddad}}\n'''Ŝi''' estas [[Verso|poetino]].\n\nNadia Haddad, poetino. {{ĝermo}}"
    assert wikitext("eo", lambda _: own)[1] == f"{own}\n"


def test_a_text_of_the_editors_own_gets_its_title_in_bold(wikitext):
    assert "La verkisto '''Nadia Haddad''' vivas." in wikitext("eo", lambda _: "La verkisto Nadia Haddad vivas.")[1]


def test_a_label_that_looks_like_markup_stays_text(wikitext, load):
    load(poet("Q71001", eo="*A''B ~~~~ &amp;"))
    sentence, written = wikitext("eo", item="Q71001")
    assert "~~~" not in written
    assert measure(sentence, written).score == 1


@pytest.mark.parametrize("code", ["ar", "eo"])
def test_the_wikitext_of_an_untouched_sentence_scores_one(wikitext, code):
    assert {measure(*wikitext(code, item=item)).score for item in ["Q71000", *sample_ids()]} == {1}


@given(st.text("a'[]{}|<>&~_*#:;=/-", min_size=1))
def test_escaped_text_holds_no_markup(label):
    code = mwparserfromhell.parse(escape(label))
    assert html.unescape(str(code)) == label
    assert {type(node).__name__ for node in code.nodes} <= {"Text", "HTMLEntity"}


def test_a_source_is_not_cited_for_a_fact_that_the_editor_changed(wikitext):
    changed = wikitext("eo", lambda text: text.replace("1961", "1965") + "\n\nNe la 23-an de aŭgusto 1961.")[1]
    assert "<ref>" not in changed


def test_the_editors_own_sections_keep_their_places(wikitext):
    own = " Ŝi verkis '''Libro'''.\n\n== Referencoj ==\n\n[[Kategorio:Poetoj]]"
    written = wikitext("eo", lambda text: text + own)[1]
    assert "'''Nadia Haddad'''" in written
    assert written.endswith("Libro'''.\n\n== Referencoj ==\n{{Referencoj}}\n\n{{Ĝermo}}\n\n[[Kategorio:Poetoj]]\n")


def test_no_direction_mark_is_published():
    assert escape("\u200fعنوان\u202c") == "عنوان"
