"""The settings of the multi-task relation classifier."""

from typing import Any

from ..configuration import DocumentModelConfig
from .variants import VARIANTS


class MultiTaskRelationConfig(DocumentModelConfig):
    """docs/multitask.md explains each setting. No `encoder_config` means word vectors."""

    model_type = "multitask_relation"

    variant: str = "att-mam"
    classes: str = "binary"
    blind_entities: bool = True
    margin_words: int = 6

    vocabulary_size: int = 50_000
    word_size: int = 100
    position_size: int = 16
    max_distance: int = 30
    lstm_size: int = 64
    dropout: float = 0.3

    max_entities: int = 300
    relation_threshold: float = 0.35

    def __post_init__(self, **kwargs: Any) -> None:
        self.require_one_of("variant", VARIANTS)
        self.require_one_of("classes", ("binary", "own"))
        super().__post_init__(**kwargs)

    def departures(self) -> list[str]:
        found = {
            "Word vectors come from a Hub encoder.": self.encoder_config is not None,
            "Labels are each corpus's own classes.": self.classes == "own",
            "A marker stands in for each entity's words.": self.blind_entities,
            f"Only {self.margin_words} words on each side of a pair are read.": (
                self.margin_words < self.max_words
            ),
            "A word also has the type of its entity.": True,
            "Pooling is the maximum over words, which is our reading of the paper.": True,
        }
        return [departure for departure, applies in found.items() if applies]
