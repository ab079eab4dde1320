"""WebNLG's XML."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from generator.errors import InputError

MAX_FILE_BYTES, MAX_DEPTH = 200 * 2**20, 32
# The release's test folder also holds two files that repeat parts of this one.
_WHOLE_TEST_SET = "testdata_with_lex.xml"


class Triple(NamedTuple):
    subject: str
    property: str
    object: str


class Entry(NamedTuple):
    category: str
    triples: tuple[Triple, ...]
    references: tuple[str, ...]


def read_split(folder: Path, name: str) -> list[Entry]:
    if not (folder / name).is_dir():
        raise InputError(f"{folder}: has no folder {name}. Give the WebNLG folder that holds train, dev and test.")
    whole = folder / name / _WHOLE_TEST_SET
    files = [whole] if whole.exists() else sorted((folder / name).rglob("*.xml"))
    if not (entries := [entry for path in files for entry in read_file(path)]):
        raise InputError(f"{folder / name}: holds no WebNLG entry. Unpack the release's XML files there.")
    return entries


def read_file(path: Path) -> Iterator[Entry]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: is over {MAX_FILE_BYTES >> 20} MB. Split it.")
        root = _parsed(path)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: not well-formed XML ({error}). Mend that place, or fetch the file again.") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    for entry in root.iter("entry"):
        parts = [[part.strip() for part in (each.text or "").split(" | ")] for each in entry.iter("mtriple")]
        if not parts or any(len(each) != 3 or not all(each) for each in parts):
            mend = "Each needs an <mtriple> of the form: subject | property | object."
            raise InputError(f"{path}: the entry {entry.get('eid')} has a missing or broken triple. {mend}")
        # Later releases put the text in an element of its own.
        texts = ((each.findtext("text") or each.text or "").strip() for each in entry.iter("lex"))
        yield Entry(entry.get("category", ""), tuple(Triple(*each) for each in parts), tuple(filter(None, texts)))


def _parsed(path: Path) -> ElementTree.Element:
    """Expat loads no outside entity, and refuses one that expands without bound."""
    depth = 0
    with path.open("rb") as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            if (depth := depth + (1 if event == "start" else -1)) > MAX_DEPTH:
                raise InputError(f"{path}: its elements are nested over {MAX_DEPTH} deep, which WebNLG's are not.")
            root: ElementTree.Element = element
    return root
