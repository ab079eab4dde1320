"""Finding languages' settings: those in the package, and the operator's own in `GERMO_HOME/languages`."""

import re
from functools import cache
from pathlib import Path

import msgspec

from generator.errors import UNDECODABLE, InputError
from generator.home import home
from generator.languages.language import Language

_CODE = re.compile(r"[a-z]{2,3}(-[a-z]{2,8}){0,2}|simple")


def language_codes() -> list[str]:
    return list(_files(home()))


def load_language(code: str) -> Language:
    if not (path := _files(home()).get(code)):
        raise InputError(
            f"The language {code[:20]!r} is not supported. Use {' or '.join(language_codes())}, "
            "or add its settings to GERMO_HOME/languages."
        )
    return _read(path)


@cache
def _files(own_home: Path) -> dict[str, Path]:
    """The operator's file takes the place of a bundled one."""
    paths = (path for folder in (Path(__file__).parent, own_home / "languages") for path in folder.glob("*.toml"))
    return dict(sorted({path.stem: path for path in paths if _CODE.fullmatch(path.stem)}.items()))


@cache
def _read(path: Path) -> Language:
    try:
        language = msgspec.toml.decode(path.read_text("utf-8-sig"), type=Language)
    except (OSError, *UNDECODABLE) as error:
        raise InputError(f"{path}: not a language's settings ({error}). docs/languages.md lists them.") from error
    if language.code != path.stem:
        raise InputError(f"{path}: its code is {language.code[:20]!r}. Name the file after the code.")
    return language
