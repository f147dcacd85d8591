"""KECI: first guesses, a span graph, a background graph, and final guesses from both."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from ...knowledge.store import KnowledgeBase
from ...layers.graph import SoftRelationConvolution
from ...layers.losses import cross_entropy
from ...layers.words import SpanMarks, pool_words, spread_words
from ...text.errors import InputError
from ...text.windows import SHAPE_COUNT
from ..modeling import DocumentModel
from .background import Background
from .configuration import KECIConfig
from .fusion import KnowledgeFusion
from .processing import KECIProcessor
from .schema import Schema
from .spans import PairClassifier, PairContext, SpanEncoder, feed_forward, pick

_FEWEST_KEPT = 4
_FINAL_WEIGHT = 2


@dataclass
class KECIOutput(ModelOutput):
    """The loss when there are labels. Otherwise the final guesses for K kept spans a window."""

    loss: Tensor | None = None
    kept: Tensor | None = None  # [B, K]: the index of each span, or -1
    entities: Tensor | None = None  # [B, K, types]: probabilities
    relations: Tensor | None = None  # [B, K, K, types]: probabilities, from head to tail
    attention: Tensor | None = None  # [B, K, 1 + M]: on the sentinel and the candidates


class KECIModel(DocumentModel):
    config_class = KECIConfig
    processor_class = KECIProcessor
    pipeline_task = "bio-relation-extraction"
    pipeline_class = ("pipelines.relations", "RelationExtractionPipeline")
    summary = (
        "Finds entities and their relations in biomedical text, by the method of "
        '"Joint Biomedical Entity and Relation Extraction with Knowledge-Enhanced Collective '
        'Inference" (KECI).'
    )

    def __init__(self, config: KECIConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config, encoder)
        schema, size, dropout = Schema(self.config.schema), config.span_size, config.dropout
        entities, relations = len(schema.entity_types), len(schema.relation_types)
        word_size, pair_size = config.encoder_config.hidden_size, size // 2
        self.dropout = nn.Dropout(dropout / 2)
        # Added to the encoder's input. Hint 0 is for a concept without a semantic type.
        piece_size = self.get_input_embeddings().weight.shape[1]
        self.shapes = nn.Embedding(SHAPE_COUNT, piece_size)
        self.hints: SpanMarks | None = None
        if config.use_knowledge and config.use_knowledge_hints:
            self.hints = SpanMarks(1 + self.config.knowledge["types"], piece_size)
        self.spans = SpanEncoder(config, word_size)
        self.pair_context = PairContext(word_size, pair_size) if config.use_pair_context else None
        self.first_entities = nn.Linear(size, entities)
        self.first_relations = PairClassifier(size, pair_size, relations, dropout)
        self.span_gcn = nn.ModuleList(
            SoftRelationConvolution(size, relations - 1)
            for _ in range(config.span_gcn_layers * config.use_span_gcn)
        )
        self.fusion = KnowledgeFusion(config, self.encoder) if config.use_knowledge else None
        final_size = size * (1 + config.use_knowledge)
        self.final_entities = feed_forward(final_size, size, entities, dropout)
        self.final_relations = PairClassifier(final_size, pair_size, relations, dropout)
        self.post_init()

    @classmethod
    def from_encoder(
        cls,
        encoder: PreTrainedModel,
        tokenizer: Any,
        knowledge: KnowledgeBase | None = None,
        **settings: Any,
    ) -> Self:
        """`knowledge` is needed unless `use_knowledge` is off. Its vectors are trained here."""
        config = KECIConfig(**settings)
        if not config.use_knowledge:
            return super().from_encoder(encoder, tokenizer, **settings)
        if knowledge is None:
            raise InputError("KECI needs a knowledge base; pass one, or set use_knowledge=False.")
        background = Background(knowledge, config)
        model = super().from_encoder(encoder, tokenizer, knowledge=background.summary, **settings)
        model.get_processor().background = background
        return model

    def check_publishable(self, allow_licensed: bool) -> None:
        background = self.get_processor().background
        if background and background.knowledge.licensed and not allow_licensed:
            raise InputError(
                "This model carries content from the UMLS Metathesaurus, which is licensed. If "
                "you may share it, confirm with allow_licensed=True or --allow_licensed."
            )

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.shapes or (self.hints and module is self.hints.embedding):
            init.zeros_(module.weight)

    def embed(self, batch: Mapping[str, Any]) -> Tensor:
        """Word pieces, plus each word's shape, plus the semantic types of the spans that it is in.

        Training blanks some pieces, so that a name is also known by its context and its hints.
        """
        pieces, words = super().embed(batch), self.shapes(batch["shape_ids"])
        if self.training:
            pieces = pieces * (torch.rand_like(pieces[..., :1]) >= self.config.piece_dropout)
        if self.hints:
            words = words + self.hints(batch["hints"], batch["shape_ids"].shape)
        return pieces + spread_words(words, batch["word_ids"])

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_ids: Tensor,
        shape_ids: Tensor,
        spans: Tensor,
        span_states: Tensor,
        candidates: Tensor | None = None,
        hints: Tensor | None = None,
        labels: Mapping[str, Tensor] | None = None,
        piece_vectors: Tensor | None = None,
        **graph: Tensor,
    ) -> KECIOutput:
        """Takes what `KECIProcessor.collate` gives. `piece_vectors` stand in for the encoder.

        `span_states` [B, S] is 0 for padding, 1 for a span, and 2 for one that pruning must keep.
        """
        if piece_vectors is None:
            batch = {"input_ids": input_ids, "word_ids": word_ids, "shape_ids": shape_ids}
            piece_vectors = self.run_encoder(self.embed(batch | {"hints": hints}), attention_mask)
        words = self.dropout(pool_words(piece_vectors, word_ids, shape_ids.shape[1]))
        vectors = self.spans(words, spans)
        first_entities = self.first_entities(vectors)

        kept, real = self._prune(first_entities, span_states, (shape_ids > 0).sum(1))
        vectors, pairs = pick(vectors, kept), real[:, :, None] & real[:, None]
        context = self.pair_context(words, pick(spans, kept)) if self.pair_context else 0.0
        first_relations = self.first_relations(vectors, context)
        guesses = first_relations.detach().float().softmax(-1)[..., 1:] * pairs[..., None]
        for layer in self.span_gcn:
            vectors = layer(vectors, guesses)

        attention = None
        if self.fusion is not None and candidates is not None:
            fused, attention = self.fusion(vectors, pick(candidates, kept), graph)
            vectors = torch.cat([fused, vectors], dim=-1)
        entities, relations = self.final_entities(vectors), self.final_relations(vectors, context)
        if labels is None:
            if self.config.symmetric:
                relations = (relations + relations.transpose(1, 2)) / 2
            return KECIOutput(
                kept=kept.masked_fill(~real, -1),
                entities=entities.float().softmax(-1),
                relations=relations.float().softmax(-1),
                attention=attention,
            )

        gold_entities, gold_relations = (
            labels["entities"],
            _on_kept(labels["relations"], kept, real),
        )
        first = cross_entropy(first_entities[span_states > 0], gold_entities[span_states > 0])
        first = first + cross_entropy(first_relations[pairs], gold_relations[pairs])
        final = cross_entropy(entities[real], pick(gold_entities, kept)[real])
        final = final + cross_entropy(relations[pairs], gold_relations[pairs])
        return KECIOutput(loss=(first + _FINAL_WEIGHT * final) / len(words))

    def _prune(self, logits: Tensor, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The spans least likely to be no entity, [B, K], and which of them a window really has."""
        logits = logits.detach().float()
        odds = logits[..., 1:].logsumexp(-1) - logits[..., 0]
        odds = odds.masked_fill(states == 2, torch.inf).masked_fill(states == 0, -torch.inf)
        counts = (lengths * self.config.keep_ratio).ceil().long().clamp(min=_FEWEST_KEPT)
        counts = counts.maximum((states == 2).sum(1)).minimum((states > 0).sum(1))
        kept = odds.topk(int(counts.max()), dim=1).indices
        return kept, torch.arange(kept.shape[1], device=kept.device) < counts[:, None]


def _on_kept(relations: Tensor, kept: Tensor, real: Tensor) -> Tensor:
    """From rows of window, head span, tail span and type, to the types as [B, K, K]."""
    row, head, tail, type_ = relations.unbind(1)
    places = [((kept[row] == end[:, None]) & real[row]).long().argmax(1) for end in (head, tail)]
    return kept.new_zeros(*kept.shape, kept.shape[1]).index_put((row, *places), type_)
