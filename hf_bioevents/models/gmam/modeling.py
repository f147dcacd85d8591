"""GMAM: word features, a BiGRU, attention within and across sentences, and a tagger.

Shapes: W windows, N words, Q questions, R rows (a window under a question).
"""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from ...layers.losses import cross_entropy
from ...layers.mixing import LayerMix, StateCache
from ...layers.recurrent import BiGRU
from ...layers.words import pool_words
from ...text.errors import InputError
from ...text.syntax import UNIVERSAL_TAGS
from ...text.windows import SHAPE_COUNT
from ..modeling import DocumentModel
from .attention import ATTENTION_CLASSES
from .configuration import GMAMConfig
from .distance import TriggerLocator, distance_features, trigger_weights
from .examples import OUTSIDE, TAGS
from .processing import GMAMProcessor, open_tagger
from .schema import Schema

# Questions are answered in groups of about this many words, to bound the memory.
_WORDS_AT_ONCE = 16_384
# Windows run together if their lengths differ by less than e to this power.
_LENGTH_STEP = 0.4


@dataclass
class GMAMOutput(ModelOutput):
    """The loss when there are labels, and otherwise the rest."""

    loss: Tensor | None = None
    tags: Tensor | None = None  # [R, N, tags]: probabilities, and zeros for padding
    examples: Tensor | None = None  # [R]: each row's example


class GMAMModel(DocumentModel):
    config_class = GMAMConfig
    processor_class = GMAMProcessor
    pipeline_task = "event-subject-extraction"
    pipeline_class = ("pipelines.subjects", "SubjectExtractionPipeline")
    summary = (
        "Says who an event of a given type is about, by the method of "
        '"Event subject extraction based on a gated multi-level attention mechanism" (GMAM).'
    )
    sample_call = '"Your text.", event_type="One of the types below"'

    def __init__(self, config: GMAMConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config, encoder)
        types, small = len(Schema(self.config.schema).event_types), config.feature_size
        self.layer_mix = LayerMix(config.encoder_config.num_hidden_layers + 1)
        # Training sets one, so that a frozen encoder reads each window once.
        self.state_cache: StateCache | None = None
        self.dropout = nn.Dropout(config.dropout)
        self.project = nn.Linear(config.encoder_config.hidden_size, config.context_size)
        counts = {
            "shape_ids": SHAPE_COUNT,
            "pos_ids": len(UNIVERSAL_TAGS) * config.use_pos_tags,
            "entity_ids": (1 + len(config.entity_tags or ())) * config.use_entity_tags,
        }
        self.features = nn.ModuleDict({k: nn.Embedding(n, small) for k, n in counts.items() if n})
        self.types = nn.Embedding(types, 2 * small)
        self.locator = TriggerLocator(types, config.context_size)
        self.distance = nn.Linear(3, small)

        word_size = config.context_size + (len(self.features) + 3) * small
        self.gru = BiGRU(word_size, config.gru_size)
        attention_class, size = ATTENTION_CLASSES.get(config.attention), 2 * config.gru_size
        self.attention = attention_class(config) if attention_class else None
        self.tagger = nn.Sequential(nn.Linear(word_size + size, len(TAGS)))
        if config.tagger_reads_states:
            hidden = nn.Linear(word_size + size * (1 + bool(attention_class)), size)
            self.tagger = nn.Sequential(hidden, nn.GELU(), nn.Linear(size, len(TAGS)))
        self.post_init()
        self.encoder.requires_grad_(not config.freeze_encoder)

    @classmethod
    def from_encoder(cls, encoder: PreTrainedModel, tokenizer: Any, **settings: Any) -> Self:
        config = GMAMConfig(**settings)
        if config.use_entity_tags:
            settings["entity_tags"] = open_tagger(config).entity_types()
        if config.encoder_layers:
            encoder = _first_layers(encoder, config.encoder_layers)
        return super().from_encoder(encoder, tokenizer, **settings)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.tagger[-1]:  # Nearly all words are outside a subject.
            init.copy_(module.bias, torch.tensor([-5.0 * (tag != OUTSIDE) for tag in TAGS]))
        elif module is self.distance:  # Its three inputs are small beside the other features.
            init.normal_(module.weight, std=1.4)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.encoder.train(mode and not self.config.freeze_encoder)
        return self

    def read_pieces(self, batch: Mapping[str, Tensor]) -> Tensor:
        """A section's windows differ much in length, so those that are alike run together."""
        input_ids, mask = batch["input_ids"], batch["attention_mask"]
        lengths, parts = mask.sum(1), []
        order = lengths.argsort(descending=True, stable=True)
        sizes = (lengths[order[0]] / lengths[order]).log().div(_LENGTH_STEP).long()
        for rows in order.split(sizes.unique(return_counts=True)[1].tolist()):
            longest = int(lengths[rows[0]])
            vectors = self._read(input_ids[rows, :longest], mask[rows, :longest])
            parts.append(nn.functional.pad(vectors, (0, 0, 0, mask.shape[1] - longest)))
        return torch.cat(parts)[order.argsort()]

    def _read(self, ids: Tensor, mask: Tensor) -> Tensor:
        if not self.config.freeze_encoder or self.layer_mix is None:
            return self.run_encoder(self.get_input_embeddings()(ids), mask)

        @torch.no_grad()
        def encode(input_ids: Tensor, mask: Tensor) -> Any:
            inputs = {"input_ids": input_ids, "attention_mask": mask}
            return self.encoder(**inputs, output_hidden_states=True).hidden_states

        cache = self.state_cache
        return self.layer_mix(cache.states(ids, mask, encode) if cache else encode(ids, mask))

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_ids: Tensor,
        unit_ids: Tensor,
        questions: Tensor,
        triggers: Tensor,
        labels: Mapping[str, Tensor] | None = None,
        piece_vectors: Tensor | None = None,
        **feature_ids: Tensor,
    ) -> GMAMOutput:
        """Takes what `GMAMProcessor.collate` gives. `piece_vectors` stand in for the encoder.

        `questions` is [Q, 5]: the example, its first window, its number of windows, the event type,
        and whether triggers are given. `triggers` [R, N] marks their words.
        """
        if piece_vectors is None:
            batch = {"input_ids": input_ids, "attention_mask": attention_mask}
            piece_vectors = self.read_pieces(batch)
        context = pool_words(self.project(self.dropout(piece_vectors)), word_ids, unit_ids.shape[1])
        features = [table(feature_ids[name]) for name, table in self.features.items()]
        words = torch.cat([context.to(features[0]), *features], dim=-1)

        counts = questions[:, 2]
        groups = questions.split(max(1, _WORDS_AT_ONCE // (int(counts.max()) * words.shape[1])))
        marks = triggers.split([int(group[:, 2].sum()) for group in groups])
        answers = (self._answer(words, unit_ids, *pair) for pair in zip(groups, marks, strict=True))
        logits, located, mask = map(torch.cat, zip(*answers, strict=True))
        if labels is None:
            return GMAMOutput(
                tags=logits.float().softmax(-1) * mask[..., None],
                examples=questions[:, 0].repeat_interleave(counts),
            )
        locating = -(trigger_weights(triggers) * located)[labels["triggers"]].sum()
        tagging = cross_entropy(logits[mask], labels["tags"][mask])
        return GMAMOutput(loss=(tagging + locating) / len(questions))

    def _answer(
        self, words: Tensor, unit_ids: Tensor, questions: Tensor, triggers: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """For each row: the tags' logits, the locator's log weights, and the mask of its words."""
        _, first_window, counts, type_ids, given = questions.unbind(1)
        question = torch.repeat_interleave(counts)
        row = torch.arange(len(question), device=question.device)
        window = row + (first_window - counts.cumsum(0) + counts)[question]
        words, units, type_ids = words[window], unit_ids[window], type_ids[question]
        mask, given = units >= 0, given.bool()
        if self.training:  # Withholding some triggers teaches the tagger to use located ones.
            given = given & (torch.rand_like(given.float()) < self.config.given_trigger_rate)

        located = self.locator(words[..., : self.config.context_size], type_ids, mask)
        weights = torch.where(given[question, None], trigger_weights(triggers), located.exp())
        distance = self.distance(distance_features(weights, mask).to(words))
        types = self.types(type_ids)[:, None].expand(-1, mask.shape[1], -1)
        words = torch.cat([words, types, distance.to(words)], dim=-1)

        states = self.dropout(self.gru(words, mask))
        read = [words]
        if self.attention is not None:
            read.append(self.attention(states, units, question))
        if self.attention is None or self.config.tagger_reads_states:
            read.append(states)
        return self.tagger(torch.cat(read, dim=-1)), located, mask


def _first_layers(encoder: PreTrainedModel, count: int) -> PreTrainedModel:
    config = copy.deepcopy(encoder.config)
    if not 0 < count <= config.num_hidden_layers:
        raise InputError(
            f"`encoder_layers` is {count}, and the encoder has {config.num_hidden_layers}; "
            "give at most that, or 0 for all."
        )
    config.num_hidden_layers = count
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:count]
    shorter = AutoModel.from_config(config, trust_remote_code=False)
    shorter.load_state_dict(encoder.state_dict(), strict=False)
    return shorter
