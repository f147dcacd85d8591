"""The lines and rows of a vocabulary's or a corpus's file, where the first fault stops the work."""

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from ..text.errors import InputError
from .delimited import HEADER_LINES, Header, Headings, cells_by_field, find_header, open_table
from .records import NOT_UTF8, Source

_UNDECODED = re.compile("[\0\udc80-\udcff]")


@dataclass(frozen=True)
class File:
    """`name` is for messages, and `path` holds the content, downloaded and decompressed."""

    name: str
    path: Path

    @property
    def base_name(self) -> str:
        """Without folders, a URL's query or the suffix of its compression."""
        name = self.name.partition("?")[0] if "://" in self.name else self.name
        return re.sub(r"(?i)\.(gz|bz2|xz)$", "", PurePosixPath(name.replace("\\", "/")).name)

    def fault(self, line: int | None, problem: object) -> InputError:
        return InputError(f"{self.name}:{line}: {problem}" if line else f"{self.name}: {problem}")

    def lines(self) -> Iterator[tuple[int, str]]:
        with self.path.open("rb") as stream:
            for number, line in Source(self.name, self.base_name, stream).lines():
                if _UNDECODED.search(line):
                    raise self.fault(number, NOT_UTF8)
                yield number, line

    def records(self, size: int) -> Iterator[tuple[int, list[str]]]:
        """The rows of a UMLS file, in which each of `size` fields ends with a bar."""
        for number, line in self.lines():
            if line.strip():
                *cells, rest = line.rstrip().split("|")
                if len(cells) != size or rest:
                    problem = f'expected {size} fields that each end in "|"; fetch the file again.'
                    raise self.fault(number, problem)
                yield number, cells

    def columns(self, size: int) -> Iterator[tuple[int, list[str]]]:
        """The rows of a file that has `size` fields between tabs, no header and no quoting."""
        for number, line in self.lines():
            if line.strip():
                if len(cells := line.rstrip("\n").split("\t")) != size:
                    problem = f"expected {size} fields between tabs; fetch the file again."
                    raise self.fault(number, problem)
                yield number, [*cells[:-1], cells[-1].rstrip(" ")]

    def table(
        self, headings: Headings, needed: Collection[str], implied_header: Sequence[str] = ()
    ) -> tuple[Header, Iterator[tuple[int, dict[str, str]]]]:
        """The header, and the rows with a cell for each of `headings`, empty if there is none.

        `implied_header` serves a file that has none, and whose first cell holds no delimiter.
        """
        lines = self.lines()
        head = list(islice(lines, HEADER_LINES))
        if implied_header and not find_header([line for _, line in head], headings, needed):
            delimiter = next((c for _, line in head for c in line if c in ",;\t"), ",")
            head.insert(0, (0, delimiter.join(implied_header)))
        header, rows = open_table(chain(head, lines), headings, needed, self.fault)

        def by_field() -> Iterator[tuple[int, dict[str, str]]]:
            for line, cells in rows:
                if isinstance(cells, InputError):
                    raise cells
                try:
                    row = cells_by_field(cells, header)
                except InputError as error:
                    raise self.fault(line, error) from None
                if len(row) < len(header.columns):
                    short.append(line)
                yield line, dict.fromkeys(headings, "") | row
            if short:
                problem = f"{len(short):,} rows end early, so their last cells count as empty."
                warnings.warn(str(self.fault(short[0], problem)), stacklevel=1)

        short: list[int] = []
        return header, by_field()
