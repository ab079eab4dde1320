"""Against a real MediaWiki."""

import html
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from werkzeug.exceptions import TooManyRequests

from generator.wikidata.api import UnavailableError
from tests.services.mediawiki import USER
from tests.webapp.conftest import Editor, hidden_fields
from tests.wikibase import poet
from webapp.limits import WRITTEN_BYTES, Rate
from webapp.publishing.wiki import Wiki

pytestmark = pytest.mark.slow
numbers = itertools.count(1)


@pytest.fixture
def app(wikimedia, new_app):
    wikimedia.add(poet(), poet("Q71001", ar=None, mul="Nadia Haddad"))
    return new_app()


@pytest.fixture
def wiki(wikipedias):
    return wikipedias["eo"]


@pytest.fixture
def title():
    return f"Paĝo {next(numbers)}"


def sign_in(editor, back="/"):
    at_wikimedia = editor.client.get("/account/sign-in", query_string={"next": back}).location
    return editor.client.get(requests.get(at_wikimedia, allow_redirects=False, timeout=5).headers["Location"])


class Publisher:
    def __init__(self, editor, text="Nadia Haddad estas fama poetino.", code="eo", item="Q71000"):
        self.client = editor.client
        self.draft = editor.create(text, summary=editor.summary(code, item)["id"], finished=False).json["id"]
        self.path = f"/drafts/{self.draft}/publish?uselang=en"
        self.form = editor.form(self.path)

    def publish(self, title, destination="article", **fields):
        form = self.form | {"title": title, "destination": destination, "checked": "on"} | fields
        return self.client.post(self.path, data={name: value for name, value in form.items() if value is not None})

    def verdict(self, title):
        return self.client.get(f"/api/v1/drafts/{self.draft}/title", query_string={"title": title}).json


@pytest.fixture
def publisher(editor):
    sign_in(editor)
    return Publisher(editor)


def test_an_article_is_published_as_the_editor_and_then_linked(publisher, wiki, wikimedia, title, run):
    assert publisher.publish(title).status_code == 303
    (revision,) = wiki.revisions(title)
    assert (revision["user"], "Germo" in revision["comment"], "Q71000" in revision["comment"]) == (USER, True, True)
    # The wiki lacks the house style's templates, so they are left out.
    assert revision["content"] == "'''Nadia Haddad''' estas fama poetino."
    assert publisher.draft in run("export")
    assert publisher.client.post(f"/drafts/{publisher.draft}/sitelink", data=publisher.form).status_code == 303
    assert wikimedia.entities["Q71000"]["sitelinks"]["eowiki"]["title"] == title
    assert "already has an article" in publisher.client.get("/eo/Q71000").text


def test_another_articles_sitelink_is_not_replaced(publisher, wikimedia, title):
    publisher.publish(title)
    wikimedia.add(poet(sitelinks={"eowiki": "Alia"}))
    assert publisher.client.post(f"/drafts/{publisher.draft}/sitelink", data=publisher.form).status_code == 409
    assert wikimedia.entities["Q71000"]["sitelinks"]["eowiki"]["title"] == "Alia"


def test_user_space(publisher, wiki, title):
    publisher.publish(title, "user")
    assert (len(wiki.revisions(f"Uzanto:{USER}/{title}")), wiki.revisions(title)) == (1, [])
    assert f"Uzanto:{USER}/{title}" in publisher.client.get(publisher.path).text


def test_a_double_click_publishes_once_and_so_does_another_title(publisher, wiki, title):
    with ThreadPoolExecutor(2) as pool:
        assert [each.status_code for each in pool.map(publisher.publish, [title] * 2)] == [303, 303]
    publisher.publish(f"{title} bis", form_id="other")
    assert (len(wiki.revisions(title)), wiki.revisions(f"{title} bis")) == (1, [])


def test_a_page_made_meanwhile_is_never_overwritten(publisher, wiki, title, monkeypatch):
    create = Wiki.create

    def after_someone_else(self, *arguments):
        wiki.write(title, "alies teksto")
        create(self, *arguments)

    monkeypatch.setattr(Wiki, "create", after_someone_else)
    assert publisher.publish(title).status_code == 409
    assert "already has a page" in publisher.publish(title, form_id="again").text
    assert [each["content"] for each in wiki.revisions(title)] == ["alies teksto"]


def test_a_lost_answer_does_not_lead_to_a_second_page(publisher, wiki, title, monkeypatch):
    create = Wiki.create

    def unanswered(self, *arguments):
        create(self, *arguments)
        raise UnavailableError("timeout")

    monkeypatch.setattr(Wiki, "create", unanswered)
    assert publisher.publish(title).status_code == 503
    assert publisher.publish(f"{title} bis", form_id="again").status_code == 303
    assert (len(wiki.revisions(title)), wiki.revisions(f"{title} bis")) == (1, [])


def test_a_filters_warning_is_shown_and_passed_only_by_the_editor(editor, wiki, title):
    sign_in(editor)
    publisher = Publisher(editor, "Teksto kun AVERTO.")
    warned, repeated = publisher.publish(title), publisher.publish(title)
    assert "filter against AVERTO" in warned.text
    assert "filter against AVERTO" in repeated.text
    assert wiki.revisions(title) == []
    assert publisher.publish(title, **hidden_fields(warned.text)).status_code == 303


def test_a_filters_refusal_is_shown_and_the_draft_kept(editor, wiki, title):
    sign_in(editor)
    refusal = Publisher(editor, "Teksto kun MALPERMESO.").publish(title)
    assert all(each in refusal.text for each in ("filter against MALPERMESO", "Teksto kun MALPERMESO."))
    assert wiki.revisions(title) == []


def test_a_lapsing_token_is_refreshed_and_never_leaves_the_server(editor, wikimedia, wiki, title, token_file):
    wikimedia.token_lifetime = 100
    answer = sign_in(editor)
    first = token_file.read_text()
    with editor.client.session_transaction() as session:
        assert first.split('"')[1] not in f"{session} {answer.headers}"
    assert Publisher(editor).publish(title).status_code == 303
    assert token_file.read_text() != first


@pytest.mark.parametrize("lifetime", [100, 9999], ids=["refresh refused", "token revoked"])
def test_an_ended_sign_in_asks_for_another_and_makes_no_anonymous_edit(editor, wikimedia, wiki, title, lifetime):
    wikimedia.token_lifetime = lifetime
    sign_in(editor)
    publisher = Publisher(editor)
    wikimedia.revoke_tokens()
    wikimedia.forget_refresh_tokens()
    refusal = publisher.publish(title)
    assert (refusal.status_code, "/account/sign-in" in refusal.text, wiki.revisions(title)) == (401, True, [])
    sign_in(editor)
    assert publisher.publish(title, **hidden_fields(refusal.text)).status_code == 303


@pytest.mark.parametrize(
    "bad", ["C# (lingvo)", "Foo|Bar", "", " _ ", "wikipedia:X", "Uzanto:X", "Special:X", "../x", "ع" * 128]
)
def test_a_bad_title_is_refused_as_it_is_typed_and_on_publishing(publisher, wiki, bad):
    assert publisher.verdict(bad)["problem"]
    assert publisher.publish(bad).status_code == 400
    assert wiki.revisions("C") == wiki.revisions("Foo") == []


def test_arabic_titles(editor):
    publisher = Publisher(editor, code="ar", item="Q71001")
    assert 'name="title" type="text" value=""' in publisher.client.get(publisher.path).text
    assert publisher.verdict("Martin Luther King")["warning"]
    assert publisher.verdict("ع" * 127) == {"title": "ع" * 127, "problem": None, "warning": None}


def test_what_cannot_be_published(editor, publisher, wiki, title):
    assert publisher.publish(title, checked=None).status_code == 400
    assert "gap" in Publisher(editor, "Ŝi naskiĝis en (manka vorto).").publish(title, **publisher.form).text
    assert "no prose" in Publisher(editor, "<!-- nenio -->").publish(title, **publisher.form).text
    assert "sample item" in Publisher(editor, item="Q615").publish(title, **publisher.form).text
    editor.revise(publisher.draft, "Ŝanĝita teksto.", 1)
    assert publisher.publish(title).status_code == 409
    assert wiki.revisions(title) == []


def test_warnings_about_unedited_and_unsourced_text(editor):
    sentence = editor.summary("eo", "Q71000")["text"]
    raw, sourced = (
        editor.client.get(Publisher(editor, each).path).text for each in (sentence, f"{sentence} Pli.<ref>F</ref>")
    )
    assert ["unedited" in raw, "no source" in raw, "CC BY-SA 4.0" in raw] == [True] * 3
    assert ["unedited" in sourced, "no source" in sourced] == [False] * 2


def test_the_hand_over_needs_no_account_and_checks_that_the_page_is_absent(editor, wiki, title):
    publisher = Publisher(editor)
    fields = hidden_fields(publisher.publish(title, "form").text)
    assert html.unescape(fields["wpTextbox1"]) == "'''Nadia Haddad''' estas fama poetino.\n"
    assert publisher.publish(title).status_code == 401
    wiki.write(title, "alies teksto")
    assert "already has a page" in publisher.publish(title, "form").text


def test_drafts_stay_with_an_editor_who_signs_in(app, editor):
    draft = Publisher(editor).draft
    assert sign_in(editor, f"/drafts/{draft}").location == f"/drafts/{draft}"
    elsewhere = Editor(app)
    assert sign_in(elsewhere, "//evil.example/").location == "/"
    assert draft in elsewhere.client.get("/").text
    elsewhere.client.post("/account/sign-out", headers=elsewhere.headers)
    assert elsewhere.client.get(f"/drafts/{draft}").status_code == 404


def test_a_callback_that_this_browser_did_not_start_is_refused(app, editor):
    at_wikimedia = Editor(app).client.get("/account/sign-in").location
    callback = requests.get(at_wikimedia, allow_redirects=False, timeout=5).headers["Location"]
    editor.client.get("/account/sign-in")
    assert editor.client.get(callback).status_code == 400


def test_an_edit_that_lands_late_is_still_the_only_one(publisher, wiki, title, monkeypatch):
    create, late = Wiki.create, []

    def timing_out(*arguments):
        late.append(arguments)
        raise UnavailableError("timeout")

    def overtaken(*arguments):
        create(*late[0])
        create(*arguments)

    monkeypatch.setattr(Wiki, "create", timing_out)
    assert publisher.publish(title).status_code == publisher.publish(f"{title} bis", form_id="2").status_code == 503
    monkeypatch.setattr(Wiki, "create", overtaken)
    assert publisher.publish(title, form_id="3").status_code == 303
    assert (len(late), len(wiki.revisions(title))) == (1, 1)


def test_an_article_written_meanwhile_under_another_title_is_not_doubled(publisher, wikimedia, wiki, title):
    wikimedia.add(poet(sitelinks={"eowiki": "Alia titolo"}))
    assert "Alia titolo" in publisher.publish(title).text
    assert wiki.revisions(title) == []


def test_past_the_limit_on_wikis_nothing_is_published_unchecked(publisher, wiki, title, monkeypatch):
    def refuse(*_):
        raise TooManyRequests

    monkeypatch.setattr("webapp.items.catalogue.spend", refuse)
    assert (publisher.publish(title).status_code, wiki.revisions(title)) == (429, [])


def test_a_published_page_is_recorded_though_the_editors_quota_is_used_up(publisher, title, exported, monkeypatch):
    monkeypatch.setattr("webapp.drafts.desk.WRITTEN_BYTES", WRITTEN_BYTES._replace(editor=Rate(1, 60)))
    assert publisher.publish(title).status_code == 303
    assert [row["draft"] for row in exported()] == [publisher.draft]


def test_a_role_awaits_a_wikimedia_user_and_not_their_local_namesake(wikimedia, editor, run):
    run("grant", USER)
    sign_in(editor)
    assert editor.client.get("/research/").status_code == 403
    run("grant", USER, "--wikimedia")
    assert editor.client.get("/research/").status_code == 200


def test_a_role_can_be_granted_before_the_first_sign_in(wikimedia, editor, run):
    run("grant", USER.replace(" ", "_"), "--wikimedia")
    sign_in(editor)
    assert editor.client.get("/research/").status_code == 200
