"""CSV and TSV with a title, abstract or text column, as databases and spreadsheets save them."""

import re
import warnings
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..text.document import Document
from ..text.errors import InputError
from . import delimited
from .records import Record, Source, citation

_HEADINGS = {
    "pmid": ("pmid", "pubmedid", "pmids", "pm"),
    "id": ("id", "documentid", "docid", "doi"),
    "title": ("title", "articletitle", "documenttitle", "titles", "ti"),
    "abstract": ("abstract", "abstracttext", "abstractnote", "abstracts", "ab"),
    "text": ("text", "fulltext", "sentence"),
}
_TEXT = ("title", "abstract", "text")


def find_header(lines: Sequence[str]) -> delimited.Header | None:
    return delimited.find_header(lines, _HEADINGS, _TEXT)


def read_table(source: Source) -> Iterator[Record]:
    header, rows = delimited.open_table(source.lines(), _HEADINGS, _TEXT, source.fault)
    if not header.columns.keys() & {"abstract", "text"}:
        problem = 'no column is headed "abstract" or "text", so only the titles are read.'
        warnings.warn(str(source.fault(None, problem)), stacklevel=1)
    number = 0
    for line, cells in rows:
        if isinstance(cells, InputError):
            yield cells
        else:
            number += 1
            try:
                document = _document(
                    delimited.cells_by_field(cells, header), f"{source.stem}-{number}"
                )
            except InputError as error:
                yield source.fault(line, error)
                continue
            if len(cells) <= max(header.columns.values()):
                problem = "the row ends early, so its last cells count as empty."
                warnings.warn(str(source.fault(line, problem)), stacklevel=1)
            yield document


def _document(cells: dict[str, str], fallback_id: str) -> Document:
    row = {field: cell for field, cell in cells.items() if cell not in delimited.MISSING}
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
