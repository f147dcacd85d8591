"""CSV and TSV with a title, abstract or text column, as databases and spreadsheets save them."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice

from ..text.document import Document
from ..text.errors import InputError
from .records import MAX_RECORD, Record, Source, citation

HEADER_LINES = 50

# Headings in lower case and without signs, the preferred one first.
_HEADINGS = {
    "pmid": ("pmid", "pubmedid", "pmids", "pm"),
    "id": ("id", "documentid", "docid", "doi"),
    "title": ("title", "articletitle", "documenttitle", "titles", "ti"),
    "abstract": ("abstract", "abstracttext", "abstractnote", "abstracts", "ab"),
    "text": ("text", "fulltext", "sentence"),
}
_TEXT = ("title", "abstract", "text")
_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "[No abstract available]"}
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#ERROR!"}


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]


def find_header(lines: Sequence[str]) -> Header | None:
    """The line and delimiter that give the most known headings. Lines above it are a preamble."""
    candidates = []
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        # The tab comes first, so that commas in a table of one column stay text.
        for delimiter in "\t,;|":
            cells = next(csv.reader([line[: 2**16]], delimiter=delimiter), [])
            names = [_plain(cell) for cell in cells]
            columns = {
                field: names.index(found)
                for field, headings in _HEADINGS.items()
                if (found := next((name for name in headings if name in names), None))
            }
            if columns.keys() & _TEXT:
                candidates.append(Header(number, delimiter, cells, columns))
    return max(candidates, key=lambda header: len(header.columns), default=None)


def _plain(heading: str) -> str:
    return re.sub(r"[^\w\t,;|]|_", "", heading.strip().lower())


def read_table(source: Source) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = source.lines()
    head = list(islice(lines, HEADER_LINES))
    header = find_header([line for _, line in head])
    if header is None:
        raise source.fault(None, 'no column is headed "title", "abstract" or "text"; rename one.')
    names = [_plain(cell) for cell in header.cells]
    for column in header.columns.values():
        if names.count(names[column]) > 1:
            raise source.fault(header.line, f'two columns are headed "{names[column]}"; keep one.')
    if not header.columns.keys() & {"abstract", "text"}:
        problem = 'no column is headed "abstract" or "text", so only the titles are read.'
        warnings.warn(str(source.fault(None, problem)), stacklevel=1)
    number = 0
    for line, cells in _rows(chain(head[header.line :], lines), header):
        if cells is None:
            yield source.fault(line, 'a quotation mark is unpaired; write "" for one in a cell.')
        elif any(cell.strip() for cell in cells) and cells != header.cells:
            number += 1
            try:
                document = _document(cells, header, f"{source.stem}-{number}")
            except InputError as error:
                yield source.fault(line, error)
                continue
            if len(cells) <= max(header.columns.values()):
                problem = "the row ends early, so its last cells count as empty."
                warnings.warn(str(source.fault(line, problem)), stacklevel=1)
            yield document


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


def _document(cells: list[str], header: Header, fallback_id: str) -> Document:
    if any(cell.strip() for cell in cells[len(header.cells) :]):
        raise InputError(
            f"the row has more cells than the {len(header.cells)} headings; "
            f"put quotation marks around text that holds {header.delimiter!r}."
        )
    row = {
        field: value
        for field, column in header.columns.items()
        if column < len(cells) and (value := cells[column].strip()) not in _MISSING
    }
    if lost := _SPREADSHEET_ERRORS.intersection(row.values()):
        raise InputError(f"a spreadsheet replaced a cell with {min(lost)}; put its text back.")
    id_ = _pmid(row["pmid"]) if "pmid" in row else row.get("id", fallback_id)
    return citation(id_, *(row.get(field, "") for field in _TEXT))


def _pmid(cell: str) -> str:
    """Undo what a spreadsheet does to a number, unless digits were lost."""
    value = re.sub(r'^(?:PMID:?\s*|\'|=")|"$', "", cell, flags=re.IGNORECASE)
    if re.fullmatch(r"\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})*(?:[.,]0{1,2})?", value):
        return re.sub(r"[.,]0{1,2}$|\D", "", value)
    if whole := re.fullmatch(r"(\d{1,20})(?:[.,]0+)?", value):
        return str(int(whole[1]))
    if re.fullmatch(r"\d(?:[.,]\d+)?[eE]\+?\d{1,2}", value):
        number = Decimal(value.replace(",", "."))
        if number.as_tuple().exponent in range(-9, 1) and number == int(number):
            return str(int(number))
        raise InputError(f"the PMID {cell} has lost digits; format its column as text.")
    raise InputError(f"the PMID {cell!r:.40} is not a number; correct it or remove the row.")
