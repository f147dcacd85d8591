"""Tells a file's format from its first lines, and from its name where those leave it open."""

import csv
import json
import re
from collections.abc import Callable, Iterator

from ..text.errors import InputError
from .bioc import read_bioc_xml
from .jats import read_jats
from .json_records import read_json, read_json_lines
from .medline import read_medline
from .plain_text import read_text
from .pubmed import read_pubmed
from .pubtator import read_pubtator
from .records import NOT_UTF8, Record, Source
from .table import find_header, read_table

Reader = Callable[[Source], Iterator[Record]]

HEAD_BYTES = 2**16

_BY_SUFFIX: dict[str, Reader] = {
    ".csv": read_table,
    ".tsv": read_table,
    ".tab": read_table,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".nbib": read_medline,
    ".medline": read_medline,
    ".pubtator": read_pubtator,
}
_XML_SUFFIXES = (".xml", ".nxml", ".bioc")
SUFFIXES = {".txt", ".text", *_BY_SUFFIX, *_XML_SUFFIXES}

_BY_ROOT: dict[str, Reader] = {
    "PubmedArticleSet": read_pubmed,
    "PubmedBookArticleSet": read_pubmed,
    "PubmedArticle": read_pubmed,
    "PubmedBookArticle": read_pubmed,
    "pmc-articleset": read_jats,
    "article": read_jats,
    "OAI-PMH": read_jats,
    "collection": read_bioc_xml,
}
_ROOT = re.compile(
    r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<([\w:.-]+)", re.DOTALL
)
_REFUSED = {
    rb"%PDF": "this is a PDF; save its text, or take the article's XML from PMC.",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": (
        "this is an Office file or a zip archive; save it as CSV or text, or unpack it."
    ),
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|(?s:.{257})ustar": "this is an archive; unpack it first.",
    rb"\{\\rtf": "this is rich text; save it as plain text.",
    rb"(?:\xef\xbb\xbf)?\s*TY  - ": "this is RIS; export the records as CSV or in PubMed's format.",
    rb"\xff\xfe|\xfe\xff|(?:[^\0]{0,16}+\0){4}": NOT_UTF8,
}


def recognise(head: bytes, suffix: str) -> Reader:
    """The reader for a file that begins with `head`, once it is decompressed."""
    for signature, problem in _REFUSED.items():
        if re.match(signature, head):
            raise InputError(problem)
    text = head.decode("utf-8-sig", "replace").lstrip()
    if not text and suffix in (*_XML_SUFFIXES, ".csv", ".tsv"):
        raise InputError("the file is empty; export it again.")
    if root := _ROOT.match(text):
        if root[1] in _BY_ROOT:
            return _BY_ROOT[root[1]]
        if suffix in _XML_SUFFIXES or text.startswith(("<?xml", "<!DOCTYPE")):
            raise InputError(
                f"XML that begins with <{root[1]}> is not PubMed, PMC or BioC XML; "
                "export one of those, or plain text."
            )
    if text.startswith("PMID- "):
        return read_medline
    if re.match(r"[^|\s]+\|t\|", text):
        return read_pubtator
    lines = re.split(r"\r\n?|\n", text)
    is_json = re.match(r'[\[\s]*\{\s*"', text)
    if is_json and _BY_SUFFIX.get(suffix) is not read_json_lines:
        return read_json_lines if _is_object(lines[0]) else read_json
    if is_json and (text.startswith("[") or lines[0].strip() == "{"):
        return read_json
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in _XML_SUFFIXES:
        raise InputError("this is not XML; download it again, or rename it to end in .txt.")
    return read_table if _is_table(lines) else read_text


def _is_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _is_table(lines: list[str]) -> bool:
    """Prose can begin "Title, abstract, and ...", but its next line has another shape."""
    header = find_header(lines[:1])
    if header is None or len(header.cells) < 2:
        return False
    row = next(csv.reader(filter(None, lines[1:]), delimiter=header.delimiter), [])
    return len(row) == len(header.cells) or bool(row and "pmid" in header.columns)
