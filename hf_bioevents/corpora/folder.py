"""A built corpus: parquet files and a dataset card, as stock `load_dataset` reads them."""

import re
from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pyarrow
import pyarrow.parquet
import yaml
from datasets import Dataset, DatasetDict

from ..formats.bigbio import BIGBIO_KB_FEATURES, to_bigbio_kb
from ..text.dict_form import from_dict
from ..text.errors import InputError
from .card import render_card
from .catalogue import builder_class

# The card's template ends with this mark.
_MARK = re.compile(r"<!-- Built by: bioevents data ([\w-]+) -->")


def built_name(folder: Path) -> str | None:
    """The builder that made this folder, if one did."""
    mark = _MARK.search(_card(folder))
    return mark[1] if mark else None


def check_output(name: str, folder: Path) -> None:
    """Refuse a folder that holds anything but an earlier build of this corpus."""
    if (
        folder.exists()
        and built_name(folder) != name
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise InputError(
            f"{folder} exists and is not a built {name} corpus; choose another with --output."
        )


def save_corpus(name: str, corpus: DatasetDict, folder: Path) -> None:
    """Write both configurations and the card, in place of an earlier build's files."""
    check_output(name, folder)
    earlier = set(folder.glob("*/*.parquet")) & {folder / file for file in data_files(folder)}
    bigbio = {
        split: Dataset.from_list([to_bigbio_kb(from_dict(row)) for row in rows], BIGBIO_KB_FEATURES)
        for split, rows in corpus.items()
    }
    contents: dict[str, bytes] = {}
    configs = {
        "default": _parquet(corpus, "data", contents),
        "bigbio_kb": _parquet(bigbio, "bigbio_kb", contents),
    }
    card = render_card(name, builder_class(name).about, corpus, configs)
    # The card goes first, so that an interrupted build is still known as ours.
    for file, content in {"README.md": card.encode(), **contents}.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    for path in earlier - {folder / file for file in contents}:
        path.unlink()


def read_built(folder: Path) -> DatasetDict:
    """Read the parquet files themselves, so that no cache comes between."""
    try:
        return DatasetDict(
            {
                split: Dataset(pyarrow.parquet.read_table(folder / file), split=split)
                for split, file in _configs(folder)["default"].items()
            }
        )
    except (OSError, pyarrow.ArrowInvalid, KeyError) as error:
        raise InputError(
            f"{folder} is incomplete or damaged ({error}); build it again with: "
            f"bioevents data {built_name(folder)}"
        ) from None


def data_files(folder: Path) -> list[str]:
    """The parquet files that the card lists, relative to the folder."""
    return [file for files in _configs(folder).values() for file in files.values()]


def _parquet(
    splits: Mapping[str, Dataset], subfolder: str, contents: dict[str, bytes]
) -> dict[str, str]:
    """Add each split's file to `contents`, and return their names.

    A name holds a digest of the content, or `load_dataset` would serve an earlier build's rows.
    """
    files = {}
    for split, rows in splits.items():
        buffer = BytesIO()
        pyarrow.parquet.write_table(rows.data.table, buffer)
        files[split] = f"{subfolder}/{split}-{sha256(buffer.getvalue()).hexdigest()[:16]}.parquet"
        contents[files[split]] = buffer.getvalue()
    return files


def _card(folder: Path) -> str:
    path = folder / "README.md"
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""


def _configs(folder: Path) -> dict[str, dict[str, str]]:
    """Each configuration's files by split, as far as the card's header says."""
    try:
        header = next(yaml.safe_load_all(_card(folder)))
        return {
            config["config_name"]: {file["split"]: file["path"] for file in config["data_files"]}
            for config in header["configs"]
        }
    except (yaml.YAMLError, StopIteration, KeyError, TypeError):
        return {}
