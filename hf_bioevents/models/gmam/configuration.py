"""GMAM's settings. The defaults suit a small encoder."""

from typing import Any

from ..configuration import DocumentModelConfig

ATTENTIONS = ("none", "plain", "multi-head", "gated")


class GMAMConfig(DocumentModelConfig):
    """docs/gmam.md explains each setting."""

    model_type = "gmam"

    attention: str = "gated"
    attention_heads: int = 4
    unit: str = "sentence"
    tagger_reads_states: bool = True

    freeze_encoder: bool = True
    encoder_layers: int = 0

    use_pos_tags: bool = False
    use_entity_tags: bool = False
    stanza_language: str = "en"
    stanza_package: str = "default"
    stanza_ner_package: str = "default"
    # The types that Stanza's model knew at training.
    entity_tags: list[str] | None = None

    context_size: int = 128
    feature_size: int = 16
    gru_size: int = 64
    dropout: float = 0.1
    max_section_words: int = 4096

    given_trigger_rate: float = 0.5
    absent_type_rate: float = 0.0
    subject_threshold: float = 0.3

    def __post_init__(self, **kwargs: Any) -> None:
        self.require_one_of("attention", ATTENTIONS)
        self.require_one_of("unit", ("sentence", "clause"))
        super().__post_init__(**kwargs)

    def departures(self) -> list[str]:
        found = {
            "A mix of a Hub encoder's layers, projected, stands in for ELMo.": True,
            "The encoder is tuned.": not self.freeze_encoder,
            "No part-of-speech features from Stanza.": not self.use_pos_tags,
            "No named-entity features from Stanza.": not self.use_entity_tags,
            "A word also has its shape, the event type and its own weight as a trigger.": True,
            "The model locates a trigger that is not given.": True,
            f"The attention is `{self.attention}`, not the gated one.": self.attention != "gated",
            "Document attention runs over clauses.": self.unit == "clause",
            "The tagger also reads the BiGRU's states, through a hidden layer.": (
                self.tagger_reads_states
            ),
        }
        return [departure for departure, applies in found.items() if applies]
