"""The base of all processors, which turn documents into tensors and outputs into documents."""

import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor
from transformers import AutoTokenizer

from ..text.document import Document
from ..text.errors import InputError
from ..text.windows import Window, WindowCutter

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")


def pad(rows: Sequence[Sequence[int]], value: int = 0) -> Tensor:
    array = np.full((len(rows), max(map(len, rows), default=0)), value, dtype=np.int64)
    for index, row in enumerate(rows):
        array[index, : len(row)] = row
    return torch.from_numpy(array)


def table(rows: Sequence[Sequence[float]], width: int, dtype: torch.dtype = torch.long) -> Tensor:
    """[rows, width], also when there are no rows."""
    return torch.tensor(rows, dtype=dtype).view(len(rows), width)


def named(document: Document) -> str:
    """To begin a message with."""
    return f"Document {document.id}" if document.id else "The text"


class DocumentProcessor(ABC):
    """A document becomes examples, each with a `len()` in word pieces, that batch freely.

    All settings live in the model's config. Only the tokenizer, and any knowledge, lie beside it.
    """

    config_class: ClassVar[Any]

    def __init__(self, config: Any, tokenizer: Any) -> None:
        self.config = config
        self._warned_types: set[str] = set()
        self.use_tokenizer(tokenizer)

    def use_tokenizer(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        # RoBERTa and its kin spend two positions on padding.
        positions = getattr(self.config.encoder_config, "max_position_embeddings", 512) - 2
        self.cutter = WindowCutter(tokenizer, self.config.max_words, min(positions, 512))

    @classmethod
    def from_pretrained(
        cls, name: str | Path, config: Any = None, tokenizer: Any = None, **kwargs: Any
    ) -> Self:
        options = {key: kwargs[key] for key in _HUB_OPTIONS if key in kwargs}
        config = config or cls.config_class.from_pretrained(name, **options)
        if tokenizer is None:
            tokenizer = AutoTokenizer.from_pretrained(
                name, config=config.encoder_config, trust_remote_code=False, **options
            )
        processor = cls(config, tokenizer)
        processor.read_own_files(str(name), options)
        return processor

    def read_own_files(self, name: str, hub_options: Mapping[str, Any]) -> None:  # noqa: B027
        """Read from a folder or Hub id what a subclass adds in `save_pretrained`."""

    def save_pretrained(self, folder: str | Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.config.save_pretrained(folder)

    @classmethod  # noqa: B027
    def register_for_auto_class(cls, auto_class: Any = "AutoProcessor") -> None:
        """Nothing to do: saving a model always exports its code."""

    def check(self, document: Document) -> None:
        """Refuse a document that is past the size limit."""
        if len(document.text) > self.config.max_characters:
            raise InputError(
                f"{named(document)} has {len(document.text):,} characters, and the limit is "
                f"{self.config.max_characters:,}; split it into several documents."
            )

    def cut(self, document: Document) -> list[Window]:
        """The document's windows, whose words end where given entities do."""
        self.check(document)
        given = [(entity.start, entity.end) for entity in document.entities if entity.given]
        return self.cutter.cut(document.text, given)

    def warn_of_unknown_types(self, document: Document, known: Collection[str]) -> None:
        types = {entity.type for entity in document.entities}
        if unknown := types - set(known) - self._warned_types:
            self._warned_types |= unknown
            warnings.warn(
                f"The model does not know the entity type {', '.join(sorted(unknown))}. Such "
                "entities are kept and can be arguments, but the types on its card work better.",
                stacklevel=1,
            )

    def collate_windows(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        return {
            "input_ids": pad([w.input_ids for w in windows], self.tokenizer.pad_token_id or 0),
            "attention_mask": pad([[1] * len(w.input_ids) for w in windows]),
            "word_ids": pad([w.word_ids for w in windows], -1),
            "shape_ids": pad([w.shapes for w in windows]),
        }

    @staticmethod
    @abstractmethod
    def learn_schema(corpora: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
        """The config's `schema`, from training documents by corpus name, the main one first."""

    @abstractmethod
    def encode(self, document: Document) -> list[Any]:
        """The examples to predict from. Only the text and the given entities are read."""

    @abstractmethod
    def encode_gold(self, document: Document, tally: Counter[str], corpus: int = 0) -> list[Any]:
        """The examples to train on. `tally` counts the gold, and why any of it is unusable."""

    @abstractmethod
    def collate(self, examples: Sequence[Any]) -> dict[str, Tensor]:
        """The model's arguments for a batch."""

    @abstractmethod
    def unbatch(self, output: Any, size: int) -> list[Any]:
        """One prediction for each example of a batch."""

    @abstractmethod
    def decode(
        self,
        document: Document,
        examples: Sequence[Any],
        predictions: Sequence[Any],
        **options: Any,
    ) -> Document:
        """The document with what was predicted for its examples."""
