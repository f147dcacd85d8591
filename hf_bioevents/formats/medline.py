"""MEDLINE text, which PubMed saves as `.txt` (format "PubMed") and `.nbib`."""

import re
from collections.abc import Iterator

from Bio import Medline

from .records import Record, Source, citation

_FIELD_OR_SEQUEL = re.compile(r"[A-Z][A-Z0-9 ]{3}-( |$)| {6}")


def read_medline(source: Source) -> Iterator[Record]:
    lines: list[tuple[int, str]] = []
    after_gap = False
    for number, line in source.lines():
        line = line.rstrip()
        # An abstract can hold a blank line, but then it goes on indented.
        if lines and (line.startswith("PMID-") or (after_gap and line[:1].strip())):
            yield _record(source, lines)
            lines = []
        if line:
            lines.append((number, line))
        after_gap = not line
    if lines:
        yield _record(source, lines)


def _record(source: Source, lines: list[tuple[int, str]]) -> Record:
    first, opening = lines[0]
    if not re.fullmatch(r"PMID- +\S+", opening):
        return source.fault(first, 'a record must begin with "PMID- " and its number; add that.')
    for number, line in lines:
        if not _FIELD_OR_SEQUEL.match(line):
            return source.fault(
                number, 'expected a field such as "AB  - ", or six spaces; export the file again.'
            )
    fields = Medline.read(line for _, line in lines)
    title = fields.get("TI") or fields.get("TT") or " ".join(fields.get("BTI", ()))
    abstract = fields.get("AB") or " ".join(fields.get("OAB", ()))
    return citation(fields["PMID"].strip(), title.strip(), abstract.strip())
