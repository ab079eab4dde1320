"""Reading a CSV as people really save it: any usual separator, a title above the header, empty rows."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice, product

from generator.errors import InputError

_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 30
MAX_CELL_LENGTH = 1_000_000


def read_rows(data: bytes, name: str, *layouts: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's first line number, and its cells by column. The header must have all columns of one layout.

    `name` is the file's, for messages.
    """
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text. Save it as “CSV UTF-8”.") from error
    csv.field_size_limit(MAX_CELL_LENGTH)
    found = next((each for each in product(layouts, _SEPARATORS) if _has_header(text, *each)), None)
    if not found:
        raise InputError(f"{name}: no header row has the columns {'; or '.join(map(', '.join, layouts))}.")
    columns, separator = found
    rows = _rows(text, separator, name)
    header = next(names for _, row in rows if set(columns) <= set(names := _names(row)))
    if repeated := next((column for column in columns if header.count(column) > 1), None):
        raise InputError(f"{name}: there are two columns named {repeated}.")
    is_empty = True
    for line, row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"{name}, line {line}: more cells than the header has. Quote any text that holds {separator!r}."
            )
        if any(cell.strip() for cell in row) and _names(row) != header:
            if len(row) <= max(map(header.index, columns)):
                raise InputError(f"{name}, line {line}: fewer cells than the header has.")
            is_empty = False
            yield line, dict(zip(header, row, strict=False))
    if is_empty:
        raise InputError(f"{name}: there are no rows under the header.")


def _names(row: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in row]


def _has_header(text: str, columns: Sequence[str], separator: str) -> bool:
    reader = csv.reader(io.StringIO(text[:MAX_CELL_LENGTH], newline=""), delimiter=separator, skipinitialspace=True)
    return any(set(columns) <= set(_names(row)) for row in islice(reader, _MAX_TITLE_ROWS))


def _rows(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: not valid CSV ({error}). Check its quotes.") from error
