"""CPJE's settings. The defaults suit a small encoder without a parser."""

from typing import Any

from ...text.errors import InputError
from ..configuration import DocumentModelConfig


class CPJEConfig(DocumentModelConfig):
    """docs/cpje.md explains each setting, and `recipes/cpje-mlee-paper.yaml` has the paper's."""

    model_type = "cpje"

    # The paper's parts. Its ablations are use_bilstm, use_gcn, use_trigger_probabilities and loss.
    use_bilstm: bool = True
    use_gcn: bool = False
    use_trigger_probabilities: bool = True
    loss: str = "cross_entropy"
    use_pos_tags: bool = False
    use_attention: bool = False
    attention_residual: bool = True
    fusion: str = "linear"
    pair_classifier: str = "contextual"
    stanza_language: str = "en"
    stanza_package: str = "genia"
    dice_beta: float = 0.01
    dice_smoothing: float = 1.0
    dice_cross_entropy: float = 0.1

    tag_size: int = 64
    lstm_size: int = 128
    gcn_layers: int = 2
    attention_heads: int = 2
    fusion_size: int = 256
    pair_size: int = 256
    span_size: int = 192
    max_entity_words: int = 12

    dropout: float = 0.2
    piece_dropout: float = 0.05
    entity_hint_rate: float = 0.5

    # Decoding. These can change without training again.
    temperature: float = 1.0
    entity_threshold: float = 0.4
    trigger_threshold: float = 0.2
    edge_threshold: float = 0.1
    event_threshold: float = 0.3
    modifier_threshold: float = 0.4
    unify_entity_types: bool = True
    max_events_per_trigger: int = 64

    def __post_init__(self, **kwargs: Any) -> None:
        choices = {
            "loss": ("cross_entropy", "dice"),
            "fusion": ("linear", "lstm"),
            "pair_classifier": ("contextual", "linear"),
        }
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise InputError(f"`{name}` cannot be {value!r}; use {' or '.join(allowed)}.")
        super().__post_init__(**kwargs)

    @property
    def needs_stanza(self) -> bool:
        return self.use_gcn or self.use_pos_tags

    def departures(self) -> list[str]:
        corpora = len(self.schema["corpora"]) if self.schema else 1
        found = {
            "No part-of-speech tags.": not self.use_pos_tags,
            "No dependency trees and no gated GCN.": not self.use_gcn,
            "No self-attention layer above the encoder.": not self.use_attention,
            "Self-attention has a residual path.": self.use_attention and self.attention_residual,
            "No BiLSTM.": not self.use_bilstm,
            "A feed-forward layer joins the features, in place of an LSTM.": self.fusion != "lstm",
            "Roles are chosen without trigger probabilities.": not self.use_trigger_probabilities,
            "Cross-entropy in place of Dice loss.": self.loss != "dice",
            "Dice loss has some cross-entropy.": self.loss == "dice"
            and self.dice_cross_entropy > 0,
            "The role classifier is not linear: it also reads types, distance, the words between "
            "and its own first guesses.": self.pair_classifier != "linear",
            "The encoder's input also marks given entities.": self.entity_hint_rate > 0,
            "The encoder's input also marks each word's capitals and spacing.": True,
            "Trained on several corpora, each with its own output layers.": corpora > 1,
            "Added: an entity tagger, the assembly of edges into events, negation and "
            "speculation, and scores.": True,
        }
        return [departure for departure, applies in found.items() if applies]
