"""PMC full text (JATS): one article, or a set of them."""

from collections.abc import Iterator
from itertools import count

from ..text.document import Document
from .records import Record, Source
from .xml_records import Element, blocks_of, read_xml, text_of

_PARTS = (
    "front/article-meta/title-group/article-title",
    "front/article-meta/title-group/subtitle",
    "front/article-meta/abstract",
    "body",
    "back",
    "floats-group",
    "floats-wrap",
)
_BLOCKS = {"p", "title", "label", "caption", "tr", "term", "attrib", "preformat", "disp-formula"}
_SPACED = {"td", "th", "break"}
_SKIPPED = {"ref-list", "object-id", "permissions"}


def read_jats(source: Source) -> Iterator[Record]:
    """Headings, paragraphs, captions and table rows, a blank line apart; no reference list."""
    numbers = count(1)

    def convert(article: Element) -> Document:
        parts = (part for path in _PARTS for part in article.iterfind(path))
        blocks = (block for part in parts for block in blocks_of(part, _BLOCKS, _SPACED, _SKIPPED))
        fallback = f"{source.stem}-{next(numbers)}"
        return Document("\n\n".join(blocks), _identifier(article) or fallback, raw=True)

    return read_xml(source, ("article",), convert)


def _identifier(article: Element) -> str | None:
    found = article.iterfind("front/article-meta/article-id")
    ids = {item.get("pub-id-type"): text_of(item) for item in found}
    pmc = ids.get("pmcid") or ids.get("pmc")
    return ids.get("pmid") or (pmc and f"PMC{pmc.removeprefix('PMC')}") or ids.get("doi")
