"""One call from any name of a corpus to its splits."""

import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from datasets import Dataset, DatasetDict, load_dataset

from ..formats.annotated import read_annotated
from ..formats.features import FEATURES
from ..text.dict_form import from_dict, to_dict
from ..text.document import Document
from ..text.errors import InputError
from .catalogue import build_corpus, builder_class, corpus_choices, fold_of, is_corpus_name
from .folder import built_name, read_built
from .folds import take_fold

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")


def load_corpus(name: str | Path, source: str | Path | None = None) -> DatasetDict:
    """The splits of a corpus, with each row a document in its dict form.

    `name` is a builder's name, a built corpus, a standoff folder or archive, a JSONL file, or a Hub
    id. A builder reads `source` if it is given, else `./NAME/` if that is built, else the corpus's
    official address. A fold such as `ade-3` is also taken from a built `./ade/`.
    """
    path = Path(name).expanduser()
    if is_corpus_name(name):
        return _by_name(str(name), source)
    if source is not None:
        raise InputError(f"a source goes with one of {corpus_choices()}, not {name}; leave it out.")
    if built_name(path):
        return read_built(path)
    if path.is_dir() or (path.is_file() and path.name.lower().endswith(_ARCHIVES)):
        return build_corpus("standoff", path)
    if path.exists():
        return DatasetDict({"train": _dataset(read_annotated(path), str(path))})
    if isinstance(name, str) and _HUB_ID.fullmatch(name):
        return _from_hub(name)
    raise InputError(
        f"{name} is no file, folder or corpus; give a path, a Hub id such as user/name, "
        f"or one of {corpus_choices()}."
    )


def corpus_credit(name: str | Path) -> str | None:
    """Title, makers and licence in one line, for a builder's name or a folder that it built."""
    known = str(name) if is_corpus_name(name) else built_name(Path(name))
    if known is None or not is_corpus_name(known):
        return None
    about = builder_class(known).about
    if not about.makers:
        return None
    homepage = f" ({about.homepage})" if about.homepage else ""
    return f"{about.title}{homepage}, by {about.makers}. Licence: {about.licence or 'not stated'}."


def make_corpus(name: str, source: str | Path | None = None) -> DatasetDict:
    """Build a corpus anew. A fold needs no download if its corpus is built in `./NAME/`."""
    if source is None and (fold := fold_of(name)) and built_name(Path(fold[0])) == fold[0]:
        return take_fold(read_built(Path(fold[0])), fold[1])
    return build_corpus(name, source)


def _by_name(name: str, source: str | Path | None) -> DatasetDict:
    here = Path(name)
    if source is None and here.is_dir():
        if built_name(here) == name:
            return read_built(here)
        if not builder_class(name).urls:
            return build_corpus(name, here)
        warnings.warn(
            f"./{name} is not a built {name} corpus, so the official one is downloaded; "
            f"to read that folder, write ./{name} or give it as the source.",
            stacklevel=3,
        )
    return make_corpus(name, source)


def _from_hub(repo_id: str) -> DatasetDict:
    try:
        corpus = load_dataset(repo_id)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{repo_id} is no file or folder here, and did not load from the Hub ({cause}); "
            "check the path or the id."
        ) from None
    for split, rows in corpus.items():
        if rows.features != FEATURES:
            try:
                documents = [from_dict(row) for row in rows]
            except InputError as error:
                raise InputError(f"{repo_id} ({split}) does not hold documents: {error}") from None
            corpus[split] = _dataset(documents, f"{repo_id} ({split})")
    return corpus


def _dataset(documents: Iterable[Document], place: str) -> Dataset:
    if not (rows := [to_dict(document) for document in documents]):
        raise InputError(f"{place} holds no documents; name a corpus that does.")
    return Dataset.from_list(rows, FEATURES)
