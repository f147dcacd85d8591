"""CSV or TSV with a text, an event type and one of its subjects in each row."""

import re
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..text.document import Document, Fragment, Query, Subject
from ..text.segmentation import Span, split_words
from .delimited import MISSING
from .strict import File

SUFFIXES = (".csv", ".tsv")

_HEADINGS = {
    "id": ("id", "documentid", "docid"),
    "text": ("text", "sentence", "abstract", "文本"),
    "type": ("eventtype", "type", "事件类型"),
    "subject": ("subject", "eventsubject", "entity", "事件主体", "主体"),
    "trigger": ("trigger", "触发词"),
}
_NEEDED = ("text", "type", "subject")
_NONE = {cell.lower() for cell in MISSING} | {"none", "-"}


@dataclass
class _Text:
    id: str
    triggers: dict[str, set[Span]] = field(default_factory=dict)
    subjects: set[tuple[int, int, str]] = field(default_factory=set)


def read_subject_table(path: Path, implied_header: Sequence[str] = ()) -> Iterator[Document]:
    """Rows with the same text make one document, in which each place of a subject is marked."""
    file = File(str(path), path)
    header, rows = file.table(_HEADINGS, _NEEDED, implied_header)
    if absent := [name for name in _NEEDED if name not in header.columns]:
        raise file.fault(header.line, f'no column is headed "{absent[0]}"; add or rename one.')
    texts: dict[str, _Text] = {}
    spellings: dict[str, str] = {}
    ids, left_out = set(), []
    for line, row in rows:
        if empty := [name for name in ("text", "type") if not row[name]]:
            raise file.fault(line, f"the row has no {empty[0]}; fill it in or remove the row.")
        plain = unicodedata.normalize("NFKC", row["type"]).casefold().rstrip(".。")
        if (first := spellings.setdefault(plain, row["type"])) != row["type"]:
            raise file.fault(
                line, f"the type {row['type']!r} is {first!r} above; use one spelling."
            )
        places = {name: _places(row["text"], row[name]) for name in ("subject", "trigger")}
        if lost := [n for n, found in places.items() if not found and row[n].lower() not in _NONE]:
            left_out.append((line, f"the {lost[0]} {row[lost[0]]!r:.60} is not in its text"))
            continue
        if row["text"] not in texts:
            id_ = row["id"] or f"{path.stem}-{len(texts) + 1}"
            texts[row["text"]] = _Text(f"{id_}-{len(texts) + 1}" if id_ in ids else id_)
            ids.add(id_)
        known = texts[row["text"]]
        known.triggers.setdefault(row["type"], set()).update(places["trigger"])
        known.subjects.update((*span, row["type"]) for span in places["subject"])
    if left_out:
        lines = ", ".join(str(line) for line, _ in left_out[:10]) + ", ..." * (len(left_out) > 10)
        problem = f"{left_out[0][1]}. Such rows are left out: {len(left_out):,} (lines {lines})."
        warnings.warn(str(file.fault(left_out[0][0], problem)), stacklevel=1)
    return _documents(texts)


def _places(text: str, name: str) -> list[Span]:
    """Where `name` stands as whole words, or else wherever it stands. "NaN" must be whole."""
    found = (
        [match.span() for match in re.finditer(re.escape(name), text)] if name.strip("-") else []
    )
    edges = {edge for word in split_words(text) for edge in word} if found else set()
    whole = [span for span in found if edges.issuperset(span)]
    return whole if whole or name.lower() in _NONE else found


def _documents(texts: Mapping[str, _Text]) -> Iterator[Document]:
    for text, known in texts.items():
        subjects = (Subject(type_, a, b, text[a:b]) for a, b, type_ in sorted(known.subjects))
        queries = (
            Query(type_, tuple(Fragment(*span) for span in sorted(spans)))
            for type_, spans in known.triggers.items()
        )
        yield Document(text, known.id, subjects=tuple(subjects), queries=tuple(queries))
