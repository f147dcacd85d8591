"""Tells what kind of vocabulary a file holds."""

import re
from collections.abc import Callable

from ...formats.delimited import find_header
from ...formats.records import NOT_UTF8
from ...formats.strict import File
from . import drugbank, hgnc, table
from .draft import Draft
from .mesh import import_mesh
from .obo import import_obo

Importer = Callable[[File, Draft], None]

_HEAD_BYTES = 2**16
# The more particular headings come first.
_TABLES = (
    (hgnc.HEADINGS, hgnc.NEEDED, hgnc.import_hgnc),
    (drugbank.HEADINGS, drugbank.NEEDED, drugbank.import_drugbank),
    (table.RELATIONS, tuple(table.RELATIONS), table.import_relation_table),
    (table.CONCEPTS, ("name",), table.import_concept_table),
)


def recognise(file: File) -> Importer:
    """The importer for a file's content, whatever its name."""
    with file.path.open(encoding="utf-8-sig", errors="replace") as text:
        head = text.read(_HEAD_BYTES)
    if not head.strip():
        raise file.fault(None, "the file is empty; fetch or save it again.")
    if "\0" in head:
        raise file.fault(None, NOT_UTF8)
    if head.lstrip().startswith("<"):
        if "<DescriptorRecord" in head:
            return import_mesh
        raise file.fault(
            None,
            "this is a web page, or XML other than MeSH's descriptors; fetch the data file "
            "itself, and an ontology as OBO.",
        )
    if re.search(r"(?m)^\s*(format-version:|\[Term\])", head):
        return import_obo
    lines = head.split("\n")
    for headings, needed, importer in _TABLES:
        if (header := find_header(lines, headings, needed)) and header.columns.keys() >= {*needed}:
            return importer
    raise file.fault(
        None,
        'this is no known vocabulary; in a table of your own, head a column "name", or three '
        'columns "head", "relation" and "tail".',
    )
