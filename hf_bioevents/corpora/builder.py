"""The base of the builders in `dataset_scripts/`."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import datasets

from ..formats.bigbio import BIGBIO_KB_FEATURES, to_bigbio_kb
from ..formats.features import FEATURES
from ..formats.standoff import read_folder
from ..text.dict_form import to_dict
from ..text.document import Document
from ..text.errors import InputError
from .source import Source, fetch

Splits = Mapping[str, Iterable[Document]]


@dataclass(frozen=True)
class About:
    """What a card says of a corpus. `licence_id` is the Hub's name for the licence."""

    title: str
    description: str
    makers: str | None = None
    licence: str | None = None
    licence_id: str = "unknown"
    homepage: str | None = None
    language: str | None = "en"
    remarks: tuple[str, ...] = ()


@dataclass
class CorpusConfig(datasets.BuilderConfig):
    """`source` is an archive, a folder or a URL to use instead of the official address."""

    source: str | None = None


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """A corpus sets `about` and `urls`, and defines `read_splits`."""

    about: ClassVar[About]
    urls: ClassVar[tuple[str, ...]] = ()
    # Documents in each published split, to notice a source that is incomplete or another corpus.
    sizes: ClassVar[Mapping[str, int]] = {}
    # With folds, `read_splits` gives fold 0, and ids come from `folds.fold_id`.
    folds: ClassVar[int] = 0
    # The pattern of any archives within the source that must be unpacked too.
    inner_archives: ClassVar[str | None] = None

    BUILDER_CONFIG_CLASS = CorpusConfig
    BUILDER_CONFIGS: ClassVar[list[CorpusConfig]] = [
        CorpusConfig(name="default", description="The dict form of hf_bioevents"),
        CorpusConfig(name="bigbio_kb", description="BigBio's knowledge base schema"),
    ]
    DEFAULT_CONFIG_NAME = "default"

    def read_splits(self, source: Source) -> Splits:
        """The documents of each split."""
        raise NotImplementedError

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description=self.about.description,
            citation=self.about.makers or "",
            homepage=self.about.homepage or "",
            license=self.about.licence or "",
            features=BIGBIO_KB_FEATURES if self.config.name == "bigbio_kb" else FEATURES,
        )

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        given = self.config.source or self.config.data_dir
        if not given and not self.urls:
            raise InputError(f"{self.name} has nothing to download; give its files with --source.")
        source = fetch([str(given)] if given else self.urls, dl_manager, self.inner_archives)
        # Read here: `datasets` would wrap an error from `_generate_examples` in one of its own.
        splits = {split: list(found) for split, found in self.read_splits(source).items()}
        sizes = {split: len(documents) for split, documents in splits.items()}
        if self.sizes and sizes != self.sizes:
            warnings.warn(
                f"{source.name} gives {sizes} documents, but the published {self.name} has "
                f"{self.sizes}; check that it is that corpus, and complete.",
                stacklevel=1,
            )
        return [
            datasets.SplitGenerator(name=split, gen_kwargs={"documents": documents})
            for split, documents in splits.items()
        ]

    def _generate_examples(self, documents: list[Document]) -> Iterator[tuple[int, dict[str, Any]]]:
        return enumerate(
            map(to_bigbio_kb if self.config.name == "bigbio_kb" else to_dict, documents)
        )


class StandoffBuilder(CorpusBuilder):
    """A corpus with one standoff folder a split. `folders` holds the ends of their paths."""

    folders: ClassVar[Mapping[str, str]] = {"train": "train", "validation": "devel", "test": "test"}

    def read_splits(self, source: Source) -> Splits:
        return {split: read_folder(source.folder(end)) for split, end in self.folders.items()}
