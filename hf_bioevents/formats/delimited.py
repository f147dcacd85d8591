"""The header and rows of CSV and TSV files, as databases and spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from ..text.errors import InputError
from .records import MAX_RECORD

HEADER_LINES = 50
MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "[No abstract available]"}
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#ERROR!"}

# The headings of each field in lower case and without signs, the preferred one first.
Headings = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]


def find_header(lines: Sequence[str], headings: Headings, needed: Collection[str]) -> Header | None:
    """The line and delimiter that give the most known headings, with one of the `needed` fields.

    Lines above it are a preamble.
    """
    candidates = []
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        # The tab comes first, so that commas in a table of one column stay text.
        for delimiter in "\t,;|":
            cells = next(csv.reader([line[: 2**16]], delimiter=delimiter), [])
            names = [_plain(cell) for cell in cells]
            columns = {
                field: names.index(found)
                for field, known in headings.items()
                if (found := next((name for name in known if name in names), None))
            }
            if columns.keys() & set(needed):
                candidates.append(Header(number, delimiter, cells, columns))
    return max(candidates, key=lambda header: len(header.columns), default=None)


def _plain(heading: str) -> str:
    return re.sub(r"[^\w\t,;|]|_", "", heading.strip().lower())


def open_table(
    lines: Iterator[tuple[int, str]],
    headings: Headings,
    needed: Collection[str],
    fault: Callable[[int | None, object], InputError],
) -> tuple[Header, Iterator[tuple[int, list[str] | InputError]]]:
    """The header, and the rows that are neither empty nor a repeated header, by their line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    head = list(islice(lines, HEADER_LINES))
    header = find_header([line for _, line in head], headings, needed)
    if header is None:
        *others, last = (f'"{field}"' for field in needed)
        choice = f"{', '.join(others)} or {last}" if others else last
        raise fault(None, f"no column is headed {choice}; rename one.")
    names = [_plain(cell) for cell in header.cells]
    for column in header.columns.values():
        if names.count(names[column]) > 1:
            raise fault(header.line, f'two columns are headed "{names[column]}"; keep one.')
    unpaired = 'a quotation mark is unpaired; write "" for one in a cell.'
    return header, (
        (line, fault(line, unpaired) if cells is None else cells)
        for line, cells in _rows(chain(head[header.line :], lines), header)
        if cells is None or (any(cell.strip() for cell in cells) and cells != header.cells)
    )


def cells_by_field(cells: list[str], header: Header) -> dict[str, str]:
    """A row that ends early lacks its last fields."""
    if any(cell.strip() for cell in cells[len(header.cells) :]):
        raise InputError(
            f"the row has more cells than the {len(header.cells)} headings; "
            f"put quotation marks around text that holds {header.delimiter!r}."
        )
    row = {name: cells[i].strip() for name, i in header.columns.items() if i < len(cells)}
    if lost := _SPREADSHEET_ERRORS.intersection(row.values()):
        raise InputError(f"a spreadsheet replaced a cell with {min(lost)}; put its text back.")
    return row


def _rows(
    lines: Iterator[tuple[int, str]], header: Header
) -> Iterator[tuple[int, list[str] | None]]:
    """Rows by their first line. After a broken one, which is `None`, the next line starts anew."""
    taken: list[tuple[int, str]] = []
    put_back: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while item := put_back.pop() if put_back else next(lines, None):
            taken.append(item)
            yield item[1]

    padded = header.delimiter != "\t"
    while True:
        taken.clear()
        reader = csv.reader(
            feed(), delimiter=header.delimiter, skipinitialspace=padded, strict=True
        )
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            put_back.extend(reversed(taken[1:]))
            cells = _unquoted(taken[0][1].rstrip(" \n"), header)
        yield taken[0][0], cells


def _unquoted(line: str, header: Header) -> list[str] | None:
    """A line with spaces after its last quote, or from a TSV file that quotes nothing."""
    try:
        return next(csv.reader([line], delimiter=header.delimiter, strict=True))
    except csv.Error:
        cells = line.split("\t")
        return cells if header.delimiter == "\t" and len(cells) == len(header.cells) else None
