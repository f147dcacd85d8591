"""BiLSTMs over a pair's sentence, private to tasks or shared among them, and a head for each task.

Shapes: B pairs, N words, E encoders, H = 2 × `lstm_size`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from ...layers.losses import cross_entropy
from ...layers.recurrent import BiLSTM
from ...layers.words import pool_words
from ..modeling import DocumentModel
from .configuration import MultiTaskRelationConfig
from .processing import MultiTaskRelationProcessor
from .schema import Schema
from .vocabulary import SPECIAL_WORDS, word_tokenizer


@dataclass
class MultiTaskRelationOutput(ModelOutput):
    """The loss when there are labels, and otherwise the rest."""

    loss: Tensor | None = None
    probabilities: Tensor | None = None  # [B, outputs], padded with zeros to the largest head
    attention: Tensor | None = None  # [B, tasks], if Att-MAM's main task is asked


class MultiTaskRelationModel(DocumentModel):
    config_class = MultiTaskRelationConfig
    processor_class = MultiTaskRelationProcessor
    pipeline_task = "bio-relation-classification"
    pipeline_class = ("pipelines.classification", "RelationClassificationPipeline")
    summary = (
        "Says whether and how two given entities are related, by one of the multi-task models "
        "that Li, Yang, Luo, Lin and Wang compare (Att-MAM and its baselines)."
    )
    sample_call = (
        '{"text": "Myc binds Max.", "entities": [\n'
        '    {"type": "protein", "start": 0, "end": 3},\n'
        '    {"type": "protein", "start": 10, "end": 13}]}'
    )
    needs_encoder = False

    def __init__(
        self, config: MultiTaskRelationConfig, encoder: PreTrainedModel | None = None
    ) -> None:
        super().__init__(config, encoder)
        self.schema, size = Schema(config), 2 * config.lstm_size
        if self.encoder is None:
            word_size = config.word_size
            self.word_vectors = nn.Embedding(config.vocabulary_size, word_size)
        else:
            word_size = config.encoder_config.hidden_size
        self.markers = nn.Embedding(2, word_size)  # for any entity's word, and for the pair's own
        self.types = nn.Embedding(2 + len(self.schema.entity_ids), word_size, padding_idx=0)
        self.positions = nn.ModuleList(
            nn.Embedding(2 * config.max_distance + 1, config.position_size) for _ in range(2)
        )
        self.dropout = nn.Dropout(config.dropout)
        names = dict.fromkeys(name for task in self.schema.tasks for name in task.encoders)
        input_size = word_size + 2 * config.position_size
        self.lstms = nn.ModuleDict({name: BiLSTM(input_size, config.lstm_size) for name in names})
        self.attention = None
        widths = [size * len(task.encoders) for task in self.schema.tasks]
        if config.variant == "att-mam":
            widths[0] = size
            self.attention = nn.Sequential(
                nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False)
            )
        self.heads = nn.ModuleList(map(nn.Linear, widths, self.schema.head_sizes))
        self.post_init()

    @classmethod
    def from_word_vectors(cls, words: Sequence[str], vectors: Tensor, **settings: Any) -> Self:
        """A new model on `vectors` [words, D]. Words are looked up in lower case."""
        rows = torch.cat([vectors.new_zeros(len(SPECIAL_WORDS), vectors.shape[1]), vectors])
        sizes = {"vocabulary_size": len(rows), "word_size": rows.shape[1]}
        model = cls(MultiTaskRelationConfig(**settings | sizes))
        with torch.no_grad():
            model.word_vectors.weight.copy_(rows)
        model.get_processor(word_tokenizer(words))
        return model

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.markers or module in self.positions:
            init.normal_(module.weight, std=0.6)  # Or the words drown out the pair.

    def get_input_embeddings(self) -> nn.Embedding:
        return self.word_vectors if self.encoder is None else super().get_input_embeddings()

    def read_pieces(self, batch: Mapping[str, Tensor]) -> Tensor:
        return self.embed(batch) if self.encoder is None else super().read_pieces(batch)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_ids: Tensor,
        shape_ids: Tensor,
        features: Tensor,
        pairs: Tensor,
        labels: Tensor | None = None,
        piece_vectors: Tensor | None = None,
    ) -> MultiTaskRelationOutput:
        """Takes what the processor's `collate` gives. `piece_vectors` stand in for the encoder.

        `pairs` is [B, 3]: the window, the number of words and the task. `features` is [B, N, 5], as
        in an `Example`. Only the encoders and heads of the batch's tasks run.
        """
        if piece_vectors is None:
            batch = {"input_ids": input_ids, "attention_mask": attention_mask}
            piece_vectors = self.read_pieces(batch)
        window, lengths, tasks = pairs.unbind(1)
        place, *distances, types, hidden = features.unbind(-1)
        words = pool_words(piece_vectors, word_ids, shape_ids.shape[1])[window[:, None], place]
        in_pair = (distances[0] == 0) | (distances[1] == 0)
        marks = (self.markers(in_pair.long()) + self.types(types)) * (types > 0)[..., None]
        limit = self.config.max_distance
        positions = [table(d + limit) for table, d in zip(self.positions, distances, strict=True)]
        words = self.dropout(words * (1 - hidden[..., None]) + marks)
        inputs = torch.cat([words, *positions], dim=-1)
        mask = torch.arange(place.shape[1], device=place.device) < lengths[:, None]

        logits = inputs.new_full((len(pairs), max(self.schema.head_sizes)), -torch.inf).float()
        present, attention = tasks.unique().tolist(), None
        for task in present:
            rows = tasks == task
            found, attention = self._classify(task, inputs[rows], mask[rows])
            logits[rows, : found.shape[1]] = found.float()
        if labels is not None:
            return MultiTaskRelationOutput(loss=cross_entropy(logits, labels) / len(labels))
        return MultiTaskRelationOutput(probabilities=logits.softmax(-1), attention=attention)

    def _classify(self, number: int, inputs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor | None]:
        """Att-MAM's main task weighs its vectors by softmax(vᵀ tanh(W h + b)). Others join."""
        task = self.schema.tasks[number]
        states = (self.lstms[name](inputs, mask) for name in task.encoders)
        pooled = [state.masked_fill(~mask[..., None], -torch.inf).max(1).values for state in states]
        vectors, head = self.dropout(torch.stack(pooled, dim=1)), self.heads[task.head]
        if self.attention is None or number > 0:
            return head(vectors.flatten(1)), None
        weights = self.attention(vectors).softmax(1)
        return head((weights * vectors).sum(1)), weights[..., 0].float()
