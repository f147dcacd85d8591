"""The grammar of one line of a standoff file."""

import re
from dataclasses import dataclass

from ...text.document import Argument, Attribute, Equivalence, Fragment, Link, Note, Relation
from ...text.errors import InputError


@dataclass(frozen=True, slots=True)
class TextBound:
    """An entity or a trigger: only the other lines tell which. `stated` is the text column."""

    type: str
    pieces: tuple[Fragment, ...]
    stated: str


@dataclass(frozen=True, slots=True)
class EventLine:
    type: str
    trigger: str
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, slots=True)
class Normalisation:
    ref: str
    link: Link


Content = TextBound | EventLine | Normalisation | Relation | Equivalence | Attribute | Note

_PAIR = r"(\S+):([^\s:]+)"
_OFFSETS = r"[0-9]{1,18} +[0-9]{1,18}"
_TEXT = r"(?:(?: *\t| +)(.*))?"
_ATTRIBUTE = (r"(\S+)\s+(\S+)(?:\s+(\S.*))?", "A1<tab>Negation E1")
# By the id's first character: what follows the id, and an example for the error message.
_GRAMMAR = {
    "T": (rf"(\S+)\s+({_OFFSETS}(?: *; *{_OFFSETS})*)(?: *\t(.*)| +(.*))?",
          "T1<tab>Protein 0 4<tab>VEGF"),
    "E": (rf"{_PAIR}((?:\s+\S+:[^\s:]+)*)", "E1<tab>Binding:T2 Theme:T1"),
    "R": (rf"(\S+)\s+{_PAIR}\s+{_PAIR}", "R1<tab>Part_of Arg1:T1 Arg2:T2"),
    "*": (r"(\S+)((?:\s+\S+)+)", "*<tab>Equiv T1 T2"),
    "A": _ATTRIBUTE,
    "M": _ATTRIBUTE,
    "N": (rf"\S+\s+(?:Annotation:)?(\S+)\s+(?:Referent:)?([^\s:]+):(\S+){_TEXT}",
          "N1<tab>Reference T1 UniProt:P15692<tab>VEGF"),
    "#": (rf"(\S+)\s+(\S+){_TEXT}", "#1<tab>AnnotatorNotes T1<tab>a note"),
}  # fmt: skip


def parse_line(line: str) -> Content:
    """Spaces may stand for tabs, and white space at either end counts for nothing."""
    id_, *rest = line.strip().split(maxsplit=1)
    if id_[0] not in _GRAMMAR:
        raise InputError(
            f"{line.strip()!r:.50} is no annotation; begin each line with an id such as "
            "T1, E1, R1, A1, M1, N1, #1 or *."
        )
    pattern, example = _GRAMMAR[id_[0]]
    if not (match := re.fullmatch(pattern, "".join(rest))):
        raise InputError(f'{line.strip()!r:.70} is malformed; write it as "{example}".')
    return _content(id_, match.groups())


def _content(id_: str, fields: tuple[str, ...]) -> Content:
    match id_[0]:
        case "T":
            type_, offsets, after_tab, after_space = fields
            pieces = tuple(Fragment(*map(int, pair.split())) for pair in offsets.split(";"))
            return TextBound(type_, pieces, after_tab or after_space or "")
        case "E":
            type_, trigger, arguments = fields
            pairs = (pair.rsplit(":", 1) for pair in arguments.split())
            return EventLine(type_, trigger, tuple(Argument(*pair) for pair in pairs))
        case "R":
            type_, head_role, head, tail_role, tail = fields
            if (head_role, tail_role) == ("Arg2", "Arg1"):
                return Relation(id_, type_, tail, head)
            return Relation(id_, type_, head, tail, None, head_role, tail_role)
        case "*":
            return Equivalence(tuple(fields[1].split()), fields[0])
        case "N":
            ref, database, identifier, name = fields
            return Normalisation(ref, Link(database, identifier, name, id_))
        case "#":
            type_, ref, text = fields
            return Note(id_, ref, text or "", type_)
        case _:
            return Attribute(id_, *fields)


def on_one_line(text: str) -> str:
    """Each tab, line break and other white space becomes one plain space."""
    return re.sub(r"\s", " ", text)
