"""Reviewing a draft, and publishing it or handing it to the wiki's own edit form."""

from flask import Blueprint, Response, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import update
from werkzeug.exceptions import BadRequest, Conflict, HTTPException, ServiceUnavailable, Unauthorized

from generator.wikidata.api import Api, RefusedError, UnavailableError
from generator.wikidata.client import Wikidata
from webapp.accounts.identity import digest
from webapp.accounts.views import wikimedia
from webapp.accounts.wikimedia import SignedOutError
from webapp.drafts.desk import Edit, current_desk
from webapp.limits import WIKI_REQUESTS, spend, spend_on_reading, waive
from webapp.openapi import operation
from webapp.publishing.manuscript import Manuscript
from webapp.publishing.press import Press, State
from webapp.publishing.preview import Preview
from webapp.publishing.titles import Verdict, check_title, proposed_title
from webapp.responses import as_json
from webapp.services import services
from webapp.settings import page_url
from webapp.tables import Publication, now
from webapp.translations import _, interface_language

blueprint = Blueprint("publishing", __name__)
# One each for the item, a token and the edit.
_REQUESTS_TO_LINK = 3
ARTICLE, USER_SPACE = "article", "user"
_MAX_TYPED_LENGTH = 1000
_SIGNED_OUT = ("assertuserfailed", "mwoauth-invalid-authorization", "badtoken")
_WIKI_ERRORS = (HTTPException, UnavailableError, RefusedError, SignedOutError)


@blueprint.get("/drafts/<draft_id>/publish")
def page(draft_id: str) -> ResponseReturnValue:
    return _review(_manuscript(draft_id))


@blueprint.post("/drafts/<draft_id>/publish")
def publish(draft_id: str) -> ResponseReturnValue:
    manuscript, destination = _manuscript(draft_id), request.form.get("destination")
    try:
        if obstacle := manuscript.obstacle():
            raise BadRequest(obstacle)
        if "checked" not in request.form:
            raise BadRequest(_("Please confirm that you have checked the facts."))
        if request.form.get("text_id") != digest(manuscript.revision.text):
            raise Conflict(_("The draft has changed since you reviewed it. Please look at it again."))
        if destination not in (ARTICLE, USER_SPACE):
            return _hand_over(manuscript)
        _send(manuscript, destination)
    except _WIKI_ERRORS as error:
        return _review(manuscript, _explained(error))
    return redirect(url_for(".page", draft_id=draft_id), 303)


@blueprint.post("/drafts/<draft_id>/sitelink")
def sitelink(draft_id: str) -> ResponseReturnValue:
    manuscript, settings = _manuscript(draft_id), services().settings
    try:
        if not (article := manuscript.publications().get(ARTICLE)):
            raise BadRequest(_("Only a published article can be linked to its item."))
        spend(WIKI_REQUESTS, _REQUESTS_TO_LINK)
        api, site = Api(settings.wikidata_url, settings.contact or "", _access_token()), manuscript.language.wiki
        item = Wikidata(api).entities([manuscript.item]).get(manuscript.item)
        if not item or item.sitelinks.get(site, article.title) != article.title:
            raise Conflict(_("The item has been linked to another article, or deleted, in the meantime."))
        api.write(action="wbsetsitelink", id=item.id, linksite=site, linktitle=article.title, summary="Germo")
        services().store.forget(item.id)
    except _WIKI_ERRORS as error:
        return _review(manuscript, _explained(error))
    with services().database.begin() as database:
        database.execute(update(Publication).filter_by(draft_id=draft_id, destination=ARTICLE).values(linked=True))
    return redirect(url_for(".page", draft_id=draft_id), 303)


@blueprint.get("/api/v1/drafts/<draft_id>/title")
@operation(Verdict, query={"title": str})
def title(draft_id: str) -> Response:
    """Check whether a draft can be published under a title."""
    manuscript = _manuscript(draft_id)
    try:
        return as_json(check_title(_typed_title(), manuscript.language, manuscript.wiki()))
    except (UnavailableError, RefusedError) as error:
        raise _explained(error) from error


def _manuscript(draft_id: str) -> Manuscript:
    manuscript = Manuscript(current_desk().open(draft_id))
    g.content_language = manuscript.language.code
    return manuscript


def _review(manuscript: Manuscript, refusal: HTTPException | None = None) -> ResponseReturnValue:
    spend_on_reading(manuscript.revision.text, times=3)
    typed = _typed_title(proposed_title(manuscript.item, manuscript.sheet, manuscript.language))
    wikitext = manuscript.wikitext(typed)
    shown = {
        "title": typed,
        "wikitext": wikitext,
        "preview": Preview(wikitext),
        "text_id": digest(manuscript.revision.text),
    }
    page = render_template(
        "publish.html", language=manuscript.language, manuscript=manuscript, refusal=refusal, **shown
    )
    return page, (refusal and refusal.code) or 200


def _typed_title(otherwise: str = "") -> str:
    """One that is cut here is too long for the wiki all the same."""
    return request.values.get("title", otherwise)[:_MAX_TYPED_LENGTH]


def _checked_title(manuscript: Manuscript, username: str | None = None) -> str:
    verdict = check_title(_typed_title(), manuscript.language, manuscript.wiki(), username)
    if verdict.problem:
        raise BadRequest(verdict.problem)
    if not username and (article := manuscript.existing_article(refresh=True)):
        raise BadRequest(f"{_('This Wikipedia already has an article about the item:')} {article}.")
    return verdict.title


def _hand_over(manuscript: Manuscript) -> ResponseReturnValue:
    """Without an edit token the wiki only previews. The editor saves there, as themselves."""
    title = _checked_title(manuscript)
    _finish(manuscript)
    fields = {
        "wpTextbox1": manuscript.wikitext(title),
        "wpSummary": manuscript.edit_summary,
        # With these the wiki reports a conflict, rather than overwrite a page that appears before the editor saves.
        "wpStarttime": f"{now():%Y%m%d%H%M%S}",
        "editRevId": "0",
        "wpUnicodeCheck": "ℳ𝒲♥𝓊𝓃𝒾𝒸ℴ𝒹ℯ",
        "wpPreview": "1",
        "wpUltimateParam": "1",
    }
    action = page_url(manuscript.api_url or "", title, action="submit")
    return render_template("hand_over.html", language=manuscript.language, action=action, fields=fields)


def _send(manuscript: Manuscript, destination: str) -> None:
    wiki, username = manuscript.wiki(_access_token()), session["username"]
    if not wiki:
        raise SignedOutError
    attempt = digest(request.form.get("form_id", ""))
    press = Press(
        services().database, wiki, manuscript.revision.draft_id, destination, username, manuscript.edit_summary
    )
    if not (outcome := press.settled(attempt)):
        try:
            title = _checked_title(manuscript, username if destination == USER_SPACE else None)
        except BadRequest:
            # The first of two clicks may have made the page between the two looks.
            if not (outcome := press.settled(attempt)):
                raise
        else:
            wikitext = manuscript.wikitext(_typed_title())
            outcome = press.send(attempt, title, wikitext, interface_language())
    if outcome and outcome.state == State.REFUSED:
        raise RefusedError("repeated", outcome.refusal or "")
    if not outcome or outcome.state != State.PUBLISHED:
        raise UnavailableError("no answer")
    # The page is on the wiki, so no limit may stand in the way of recording that.
    waive()
    _finish(manuscript)


def _finish(manuscript: Manuscript) -> None:
    """What goes to the wiki is finished, and counts as such."""
    revision = manuscript.revision
    if not revision.finished:
        key = f"finish {revision.draft_id} {revision.number}"
        current_desk().revise(revision.draft_id, revision.number, Edit(revision.text, True, idempotency_key=key))


def _access_token() -> str:
    if "account" not in session:
        raise SignedOutError
    return wikimedia().access_token(session["account"])


def _explained(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case RefusedError() if error.code == "captcha":
            return Conflict(_("The wiki asks for a CAPTCHA. Use its own edit form instead."))
        case RefusedError() if not error.code.startswith(_SIGNED_OUT):
            return Conflict(_("The wiki refused: %(reason)s", reason=str(error)))
        case UnavailableError():
            return ServiceUnavailable(
                _("The wiki is not answering. Try again in a minute; nothing will be published twice.")
            )
    return Unauthorized(_("Your sign-in has ended. Sign in again to publish."))
