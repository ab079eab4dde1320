"""The words that research stores, as its pages show them."""

from webapp.translations import _


def term(word: str) -> str:
    """A model's id, a language's code and an upload's own word stay as they are."""
    return {
        "": _("No sentence"),
        "everyday": _("Everyday editing"),
        "language": _("Language"),
        "model": _("Model"),
        "study": _("Study"),
        "kind": _("Kind of item"),
        "month": _("Month"),
        "person": _("People"),
        "place": _("Places"),
        "taxon": _("Taxa"),
        "work": _("Works"),
        "other": _("Other things"),
        "editors": _("Editors"),
        "readers": _("Readers"),
        "facts": _("Fact check"),
        "upload": _("Uploaded data"),
        "wikipedia": _("Wikipedia"),
        "news": _("News"),
        "fluency": _("Fluency"),
        "appropriateness": _("Could be from Wikipedia"),
        "coverage": _("Facts present"),
        "contradiction": _("Facts contradicted"),
        "added": _("Facts added"),
        "reuse": _("Reuse score"),
        "seconds": _("Seconds on task"),
        "newcomer": _("I hardly use Wikipedia"),
        "reader": _("I read it, but do not edit"),
        "occasional": _("I edit now and then"),
        "regular": _("I edit regularly"),
    }.get("" if word == "none" else word, word)
