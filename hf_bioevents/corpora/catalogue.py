"""Finds the builders in `dataset_scripts/` by name, and runs them."""

import sys
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets import Dataset, DatasetDict

from ..resources import shipped_folder
from ..text.errors import InputError
from .builder import CorpusBuilder
from .folds import take_fold


def builder_names() -> list[str]:
    scripts = shipped_folder("dataset_scripts").glob("[!_.]*.py")
    return sorted(path.stem.replace("_", "-") for path in scripts)


def fold_of(name: str) -> tuple[str, int] | None:
    """The corpus and the fold that a name such as `ade-3` stands for."""
    corpus, _, fold = name.rpartition("-")
    if corpus in builder_names() and fold in map(str, range(builder_class(corpus).folds)):
        return corpus, int(fold)
    return None


def is_corpus_name(name: object) -> bool:
    return isinstance(name, str) and (name in builder_names() or fold_of(name) is not None)


def corpus_choices() -> str:
    """Every name, for a message."""
    folds = {name: builder_class(name).folds for name in builder_names()}
    return ", ".join(
        f"{name} ({name}-0 to {name}-{count - 1})" if count else name
        for name, count in folds.items()
    )


@cache
def builder_class(name: str) -> type[CorpusBuilder]:
    """The builder that `dataset_scripts/NAME.py` defines, also for the name of one of its folds."""
    if fold := fold_of(name):
        return builder_class(fold[0])
    if name not in builder_names():
        raise InputError(
            f"there is no corpus called {name}; choose one of {corpus_choices()}. "
            "Your own folder goes in as: standoff --source FOLDER"
        )
    script = shipped_folder("dataset_scripts") / f"{name.replace('-', '_')}.py"
    spec = spec_from_file_location(f"hf_bioevents.dataset_scripts.{script.stem}", script)
    assert spec and spec.loader
    # `datasets` looks a builder's module up by its name.
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    [builder] = (
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, CorpusBuilder)
        and value.__module__ == spec.name
    )
    return builder


def build_corpus(
    name: str, source: str | Path | None = None, config: str = "default"
) -> DatasetDict:
    """Build in a fresh cache, because `datasets` does not notice when raw files change."""
    if fold := fold_of(name):
        return take_fold(build_corpus(fold[0], source, config), fold[1])
    with TemporaryDirectory() as cache_dir:
        builder = builder_class(name)(
            cache_dir=cache_dir, config_name=config, source=str(source) if source else None
        )
        builder.download_and_prepare()
        built = builder.as_dataset(in_memory=True)
    # A new Dataset takes its fingerprint from its rows, not from the builder's name.
    return DatasetDict(
        {str(split): Dataset(rows.data, rows.info, rows.split) for split, rows in built.items()}
    )
