"""BioC, as XML or JSON: passages at their offsets, and their annotations as entities."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..text.document import Document, Entity, Fragment
from ..text.errors import InputError
from .records import Record, Source, database_links
from .xml_records import Element, read_xml, text_of

Node = Mapping[str, Any]

_ID_KEYS = {"identifier", "id", "concept_id"}
_DATABASE_KEYS = {"mesh": "MESH", "omim": "OMIM", "ncbi gene": "NCBIGene"}
_WIDEST_GAP = 1000


def read_bioc_xml(source: Source) -> Iterator[Record]:
    return read_xml(source, ("document",), lambda found: from_bioc(_node(found), source.entities))


def from_bioc(node: Node, with_entities: bool) -> Document:
    """One document of BioC JSON."""
    try:
        return _document(node, with_entities)
    except InputError as error:
        raise InputError(f"Document {node.get('id')}: {error}") from None
    except (KeyError, TypeError, ValueError, OverflowError, AttributeError) as error:
        raise InputError(
            f"Document {node.get('id')}: a field is missing or not as BioC defines it ({error}); "
            "correct it."
        ) from None


def _node(element: Element) -> Node:
    """An XML element in the shape of BioC JSON."""
    text = element.find("text")
    return {
        "id": text_of(element.find("id")),
        "offset": element.findtext("offset"),
        "text": text_of(text) if text is not None and len(text) else element.findtext("text"),
        "infons": {infon.get("key", ""): infon.text for infon in element.iterfind("infon")},
        "locations": [location.attrib for location in element.iterfind("location")],
        **{
            f"{tag}s": [_node(child) for child in element.iterfind(tag)]
            for tag in ("passage", "sentence", "annotation")
        },
    }


def _document(node: Node, with_entities: bool) -> Document:
    text = ""
    pieces = []  # The stated offset, the real one, and the text.
    annotations = list(node.get("annotations") or ())
    ids = [node.get("pmid")]
    for passage in node["passages"]:
        ids.append((passage.get("infons") or {}).get("article-id_pmid"))
        parts = [passage, *(passage.get("sentences") or ())]
        annotations += [item for part in parts for item in part.get("annotations") or ()]
        for part in parts[:1] if passage.get("text") else parts[1:]:
            if part.get("text"):
                offset = int(part.get("offset") or 0)
                gap = offset - len(text)
                least = 1 if text[-1:].strip() else 0
                text += "\n" * (gap if least <= gap <= _WIDEST_GAP else least)
                pieces.append((offset, len(text), part["text"]))
                text += part["text"]
    id_ = next((str(id_) for id_ in (*ids, node.get("id")) if id_), None)
    if not with_entities:
        return Document(text, id_, raw=True)
    located = (item for item in annotations if item.get("locations"))
    entities = (_entity(f"T{n}", item, pieces, text) for n, item in enumerate(located, 1))
    return Document(text, id_, tuple(entities))


def _entity(id_: str, annotation: Node, pieces: list[tuple[int, int, str]], text: str) -> Entity:
    spans = sorted((int(at["offset"]), int(at["length"])) for at in annotation["locations"])
    stated = annotation.get("text")
    # BioC leaves open whether offsets count characters or bytes. The mention's text tells.
    for in_bytes in (False, True):
        found = [_locate(offset, length, pieces, in_bytes) for offset, length in spans]
        fragments = [fragment for fragment in found if fragment]
        words = [text[fragment.start : fragment.end] for fragment in fragments]
        agrees = not stated or words == [stated] or len(words) > 1
        if all(found) and agrees and all(word in (stated or word) for word in words):
            break
    else:
        raise InputError(
            f"the text at offset {spans[0][0]} is not {stated!r:.60}; correct its location."
        )
    infons = {k.lower(): str(v) for k, v in (annotation.get("infons") or {}).items() if v}
    type_ = infons.get("type", "Entity").strip()
    links = tuple(
        link
        for key, value in infons.items()
        if key in _ID_KEYS or key in _DATABASE_KEYS
        for link in database_links(value, _DATABASE_KEYS.get(key, type_))
    )
    start, end = fragments[0].start, max(fragment.end for fragment in fragments)
    parts = tuple(fragments) if len(fragments) > 1 else ()
    return Entity(id_, type_, start, end, text[start:end], fragments=parts, links=links)


def _locate(
    offset: int, length: int, pieces: list[tuple[int, int, str]], in_bytes: bool
) -> Fragment | None:
    for stated, real, text in reversed(pieces):
        if stated <= offset:
            start, end = offset - stated, offset - stated + length
            if in_bytes:
                data = text.encode(errors="replace")
                if end > len(data):
                    return None
                start, end = (len(data[:edge].decode(errors="ignore")) for edge in (start, end))
            return Fragment(real + start, real + end) if start < end <= len(text) else None
    return None
