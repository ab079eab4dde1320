import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from tests.conftest import ROOT


def test_the_secret_key_is_made_once_and_kept_private(app, home, new_app):
    assert new_app().secret_key == app.secret_key
    assert (home / "secret-key").stat().st_mode & 0o077 == 0


def test_health(editor, models):
    assert editor.client.get("/healthz").json == {"models": {code: model.id for code, model in models.items()}}


def test_a_wrong_address_is_named(refused):
    assert "--bind" in refused("serve", "--bind", "127.0.0.1:port")


@pytest.mark.databases
@pytest.mark.parametrize("code", ["ar", "eo"])
def test_every_message_is_translated_with_all_its_plurals(code):
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    found = [each[2] for folder in ("webapp", "templates") for each in extract_from_dir(ROOT / folder, methods)]
    with (ROOT / "webapp" / "translations" / f"{code}.po").open("rb") as file:
        catalogue = read_po(file)
    assert {message.id for message in catalogue if message.id} == set(found)
    for message in catalogue:
        strings = message.string if message.pluralizable else [message.string]
        assert all(strings), message.id
        assert len(strings) == (catalogue.num_plurals if message.pluralizable else 1)
        assert message.pluralizable or not message.check(catalogue)
