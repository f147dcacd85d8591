"""What the readers of literature share: the file they are given and the records they yield."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from ..text.document import Document, Link
from ..text.errors import InputError

# A reader yields the error in the place of a bad record, and raises it if it cannot go on.
Record = Document | InputError

MAX_RECORD = 64 * 2**20
TOO_LARGE = f"a record is over the limit of {MAX_RECORD >> 20} MiB; split it."
NOT_UTF8 = "this is not UTF-8 text; save it with the encoding UTF-8."

# Where PubTator gives a bare number, its database follows from the entity's type.
_DATABASES = {"gene": "NCBIGene", "species": "NCBITaxon"}


@dataclass(frozen=True)
class Source:
    """An open, decompressed file. Its annotations are read only if `entities` is set."""

    name: str
    stem: str
    stream: io.BufferedIOBase
    entities: bool = False

    def fault(self, line: int | None, problem: object) -> InputError:
        return InputError(f"{self.name}:{line}: {problem}" if line else f"{self.name}: {problem}")

    def text(self, newline: str | None = None) -> TextIO:
        """Bytes that are not UTF-8 become surrogates, so that they spoil only their own record."""
        return io.TextIOWrapper(self.stream, "utf-8-sig", "surrogateescape", newline)  # type: ignore[type-var]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, without the byte-order marks that joining files leaves behind."""
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD), ""), 1):
                if len(line) >= MAX_RECORD:
                    raise self.fault(number, TOO_LARGE)
                yield number, line.removeprefix("\ufeff")


def citation(id_: str, *parts: str) -> Document:
    """Title and abstract, one line break apart, which gives PubTator's offsets."""
    return Document("\n".join(part for part in parts if part), id_, raw=True)


def database_links(identifiers: str, entity_type: str) -> tuple[Link, ...]:
    """Ids as PubTator writes them: "MESH:D009369", "7422", "7422;7423", or "-" for none."""
    is_variant = re.search("Mutation|Variant|SNP|Change|Allele", entity_type)
    links = []
    for item in map(str.strip, re.split(";" if is_variant else "[;,|]", identifiers)):
        if item in ("", "-", "-1", "None"):
            continue
        if named := re.fullmatch(r"([A-Za-z][\w#-]*):(.+)", item):
            links.append(Link(named[1], named[2]))
        elif re.fullmatch(r"[CD]\d{6}(\d{3})?", item):
            links.append(Link("MESH", item))
        else:
            links.append(Link(_DATABASES.get(entity_type.lower(), entity_type), item))
    return tuple(links)
