"""A corpus file that is one JSON list of records."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from ..formats.records import NOT_UTF8
from ..text.dict_form import from_dict
from ..text.document import Document
from ..text.errors import InputError
from .source import Source


def read_json_list(
    source: Source, name: str, convert: Callable[[Any], dict[str, Any]]
) -> Iterator[Document]:
    """`convert` gives the dict form of a record, which is then checked like any other."""
    remedy = "fetch the corpus again."
    try:
        records = json.loads(source.file(name).read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{name}: {NOT_UTF8}") from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}:{error.lineno}: this is not JSON ({error.msg}); {remedy}"
        ) from None
    if not isinstance(records, list) or not records:
        raise InputError(f"{name}: this is no list of records; {remedy}")
    for number, record in enumerate(records, 1):
        try:
            yield from_dict(convert(record))
        except InputError as error:
            raise InputError(f"{name}, record {number}: {error}") from None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(
                f"{name}, record {number}: this is not the corpus's layout ({error!r}); {remedy}"
            ) from None
