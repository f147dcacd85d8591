"""PubMed XML, from E-utilities or the baseline files: articles and books."""

from collections.abc import Iterator

from ..text.document import Document
from ..text.errors import InputError
from .records import Record, Source, citation
from .xml_records import Element, read_xml, text_of

_TITLES = (
    "*/Article/ArticleTitle",
    "*/Article/VernacularTitle",
    "BookDocument/ArticleTitle",
    "BookDocument/Book/BookTitle",
)
_ABSTRACTS = ("*/Article/Abstract", "BookDocument/Abstract", "*/OtherAbstract")


def read_pubmed(source: Source) -> Iterator[Record]:
    return read_xml(source, ("PubmedArticle", "PubmedBookArticle"), _document)


def _document(record: Element) -> Document:
    pmid = text_of(record.find("*/PMID"))
    if not pmid:
        raise InputError("the record has no <PMID>; add it.")
    titles = (text_of(record.find(path)) for path in _TITLES)
    abstracts = (_abstract(found) for path in _ABSTRACTS for found in record.iterfind(path))
    return citation(pmid, next(filter(None, titles), ""), next(filter(None, abstracts), ""))


def _abstract(abstract: Element) -> str:
    """Sections run on after their labels, as in MEDLINE text."""
    parts = []
    for section in abstract.iterfind("AbstractText"):
        label = section.get("Label", "")
        if label not in ("", "UNLABELLED"):
            parts.append(f"{label}:")
        parts.append(text_of(section))
    return " ".join(filter(None, parts))
