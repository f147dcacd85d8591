"""JSON Lines: one document a line, in its dict form."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from ..text.dict_form import from_dict, to_dict
from ..text.document import Document
from ..text.errors import InputError

# Legal inside JSON strings, but `str.splitlines` and some editors end a line at them.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def to_line(document: Document) -> str:
    """One line of JSON, without its line break."""
    return json.dumps(to_dict(document), ensure_ascii=False).translate(_LINE_SEPARATORS)


def read_jsonl(path: str | Path) -> Iterator[Document]:
    """Read a UTF-8 file, gzipped if its name ends in `.gz`. Blank lines are passed over."""
    for result in _results(Path(path)):
        if isinstance(result, InputError):
            raise result
        yield result


def check_jsonl(path: str | Path) -> Iterator[InputError]:
    """The fault of each line that has one."""
    return (result for result in _results(Path(path)) if isinstance(result, InputError))


def _results(path: Path) -> Iterator[Document | InputError]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if document := _document(line):
                        yield document
                except InputError as error:
                    yield InputError(f"{path}:{number}: {error}")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield InputError(f"{path}: this is not a complete gzip file; compress or fetch it again.")
    except OSError as error:
        yield InputError(f"{path}: cannot be read ({error.strerror}); check the path.")


def _document(line: bytes) -> Document | None:
    try:
        source = line.decode("utf-8-sig").strip()
        if not source:
            return None
        document = from_dict(json.loads(source))
        document.text.encode()
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it as UTF-8.") from None
    except UnicodeEncodeError as error:
        raise InputError(
            f"character {error.start} of the text is half of a surrogate pair; remove it."
        ) from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not JSON ({error.msg}, column {error.colno}); "
            "write each document as one object on one line."
        ) from None
    return document
