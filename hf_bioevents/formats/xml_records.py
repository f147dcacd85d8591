"""The records of an XML file one at a time, and the text inside their markup.

Each record is parsed by itself, under the file's opening tags. So memory stays flat, a malformed
record spoils no other, and downloads that were joined into one file can be read.
"""

import re
from collections.abc import Callable, Collection, Iterator
from html.entities import html5
from typing import TypeAlias, TypeVar

from lxml import etree

from ..text.errors import InputError
from .records import MAX_RECORD, NOT_UTF8, TOO_LARGE, Source

Element: TypeAlias = etree._Element
T = TypeVar("T")

_NEXT_FILE_BEGINS = (etree.ErrorTypes.ERR_DOCUMENT_END, etree.ErrorTypes.ERR_RESERVED_XML_NAME)
_UNFINISHED = "the XML is broken: this record does not end; look for a bare & or <."
_SPACE = re.compile(r"[ \t\r\n]+")
_BREAK = "\0"  # XML cannot hold this character.
_FORMULA_COPIES = {"annotation", "annotation-xml"}


def read_xml(
    source: Source, tags: Collection[str], convert: Callable[[Element], T]
) -> Iterator[T | InputError]:
    """Convert each element that has one of `tags`. No DTD or external entity is ever loaded."""
    pieces = _cut_before(source, tags)
    opening, _ = next(pieces)
    line = 1 + opening.count(b"\n")
    opening = opening.lstrip()
    opening_lines = 1 + opening.count(b"\n")
    for piece, last in pieces:
        parser = etree.XMLPullParser(
            tag=[f"{{*}}{tag}" for tag in tags],
            load_dtd=False,
            resolve_entities=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )
        broken = None
        try:
            parser.feed(opening + piece)
            if last:
                parser.close()
        except etree.XMLSyntaxError as error:
            if error.code not in _NEXT_FILE_BEGINS:
                broken = source.fault(max(line + error.lineno - opening_lines, 1), _explain(error))
        elements = [element for _, element in parser.read_events()]
        for element in elements:
            try:
                yield convert(element)
            except InputError as error:
                yield source.fault(line, error)
        if broken or not elements:
            yield broken or source.fault(line, _UNFINISHED)
        line += piece.count(b"\n")


def _explain(error: etree.XMLSyntaxError) -> str:
    if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
        return NOT_UTF8
    cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg).strip()
    return f"the XML is broken or cut short ({cause}); correct it or download it again."


def _cut_before(source: Source, tags: Collection[str]) -> Iterator[tuple[bytes, bool]]:
    """Cut the file before each start tag. The flag marks the last piece."""
    markup = re.compile(
        rb"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|(%b)[\s/>])" % "|".join(tags).encode(),
        re.DOTALL,
    )
    rest, opened = b"", False
    while block := source.stream.read(max(2**16, len(rest))):
        rest += block
        start = 0
        for match in markup.finditer(rest, 1 if opened else 0):
            if match[1]:
                yield rest[start : match.start()], False
                start, opened = match.start(), True
        rest = rest[start:]
        if len(rest) > MAX_RECORD:
            raise source.fault(None, TOO_LARGE)
    if not opened:
        names = " or ".join(f"<{tag}>" for tag in tags)
        raise source.fault(None, f"the XML holds no {names}; download the records again.")
    yield rest, True


def blocks_of(
    element: Element | None,
    blocks: Collection[str] = (),
    spaced: Collection[str] = (),
    skipped: Collection[str] = (),
) -> list[str]:
    """All the text under `element`, cut around `blocks`, with layout white space collapsed."""

    def walk(node: Element, in_formula: bool) -> Iterator[str]:
        if node.tag is etree.Entity:
            if (character := html5.get(f"{node.name};")) is None:
                raise InputError(f"the XML entity &{node.name}; is not expanded; write it out.")
            yield character
            return
        name = re.split("[}:]", node.tag)[-1]
        if name in skipped or name in _FORMULA_COPIES:
            return
        children = list(node)
        if name == "alternatives":
            children = node.findall("{*}math") or children
        in_formula |= name == "math"
        layout = " \t\r\n" if in_formula and children else ""
        edge = _BREAK if name in blocks else " " if name in spaced else ""
        yield edge + (node.text or "").strip(layout)
        for child in children:
            yield from walk(child, in_formula)
            yield (child.tail or "").strip(layout)
        yield edge

    text = "" if element is None else _SPACE.sub(" ", "".join(walk(element, False)))
    return [block for piece in text.split(_BREAK) if (block := piece.strip())]


def text_of(element: Element | None) -> str:
    """The text of a title or paragraph, with that of `<i>`, `<sub>` or MathML in its place."""
    return "".join(blocks_of(element))
