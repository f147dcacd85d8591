"""PubTator: `PMID|t|title`, `PMID|a|abstract`, then a tab-separated line for each entity."""

import re
from collections.abc import Iterator

from ..text.document import Document, Entity
from ..text.errors import InputError
from .records import Record, Source, database_links

_PASSAGE = re.compile(r"([^|\t]+)\|(\w+)\|(.*)")


def read_pubtator(source: Source) -> Iterator[Record]:
    lines: list[tuple[int, str]] = []
    current = None
    for number, line in source.lines():
        passage = _PASSAGE.match(line)
        if passage and (passage[2] == "t" or passage[1] != current):
            if lines:
                yield _record(source, lines)
            lines, current = [], passage[1]
        if line.strip():
            lines.append((number, line.removesuffix("\n")))
    if lines:
        yield _record(source, lines)


def _record(source: Source, lines: list[tuple[int, str]]) -> Record:
    """Spaces at the end of a title are no part of it, unless the offsets count them."""
    trimmed = _parse(source, [(number, line.rstrip(" \t")) for number, line in lines])
    return trimmed if isinstance(trimmed, Document) else _parse(source, lines)


def _parse(source: Source, lines: list[tuple[int, str]]) -> Record:
    passages = [found for _, line in lines if (found := _PASSAGE.match(line))]
    id_ = passages[0][1] if passages else None
    text = "\n".join(passage[3] for passage in passages)
    entities: list[Entity] = []
    for number, line in lines:
        if _PASSAGE.match(line):
            continue
        owner, *fields = line.split("\t")
        if owner != id_ or not fields:
            return source.fault(
                number, 'expected "PMID|t|", "PMID|a|" or an annotation of that PMID; correct it.'
            )
        is_relation = len(fields) >= 3 and fields[0][:1].isalpha()
        if source.entities and not is_relation:
            try:
                entities.append(_entity(f"T{len(entities) + 1}", fields, text))
            except InputError as error:
                return source.fault(number, error)
    return Document(text.removesuffix("\n"), id_, tuple(entities), raw=not source.entities)


def _entity(id_: str, fields: list[str], text: str) -> Entity:
    if len(fields) < 4 or not (fields[0].isdecimal() and fields[1].isdecimal()):
        raise InputError("an entity needs PMID, start, end, text and type, with tabs between them.")
    start, end, stated, type_ = int(fields[0]), int(fields[1]), fields[2], fields[3].strip()
    mention = text[start:end]
    # Some corpora blank out the quotation marks in a mention.
    agrees = mention.replace('"', " ").split() == stated.replace('"', " ").split()
    if not (start < end <= len(text) and agrees):
        raise InputError(
            f"offsets {start} to {end} hold {mention!r:.60}, not {stated!r:.60}; "
            "count over the title, one separator and the abstract."
        )
    # Further columns hold either more ids or the parts of a composite mention.
    columns = fields[4:5] + [field for field in fields[5:] if re.match(r"[\w#]+:\S", field)]
    links = tuple(link for column in columns for link in database_links(column, type_))
    return Entity(id_, type_, start, end, mention, links=links)
