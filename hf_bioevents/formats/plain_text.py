"""A text file, which is one document."""

import re
import warnings
from collections.abc import Iterator

from ..text.document import Document
from .records import MAX_RECORD, TOO_LARGE, Record, Source


def read_text(source: Source) -> Iterator[Record]:
    """Line ends stay as they are, so that offsets fit the file."""
    with source.text(newline="") as file:
        text = file.read(MAX_RECORD)
    if len(text) >= MAX_RECORD:
        raise source.fault(None, TOO_LARGE)
    if len(re.findall(r"^PMID: \d+", text, re.MULTILINE)) > 1:
        warnings.warn(
            f'{source.name} looks like PubMed\'s "Abstract (text)" export, and is read as one '
            'document; save it in the format "PubMed" to get one for each paper.',
            stacklevel=1,
        )
    yield Document(text, source.stem, raw=True)
