"""CPJE, with an entity tagger on the same encoder pass."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from ...layers.corpus_output import CorpusOutput
from ...layers.losses import binary_cross_entropy, cross_entropy, dice_loss
from ...layers.words import RangePool, SpanMarks, pool_words, spread_words
from ...text.windows import SHAPE_COUNT
from ..modeling import DocumentModel
from .configuration import CPJEConfig
from .context import ContextEncoder
from .mentions import GIVEN, TRIGGER, EntityTagger, decode_entities, decode_triggers
from .processing import CPJEProcessor
from .roles import RoleClassifier, candidate_pairs, sibling_pairs
from .schema import UNKNOWN_TYPE, Schema

# How often training hides a given entity's type, so that types unknown to the model work too.
_UNKNOWN_TYPE_RATE = 0.03


@dataclass
class CPJEOutput(ModelOutput):
    """The loss when there are labels. Otherwise one graph for the batch, given entities first."""

    loss: Tensor | None = None
    nodes: Tensor | None = None  # [M, 5]: window, first word, last word, type, kind
    node_scores: Tensor | None = None  # [M, 3]: it exists, is negated, is speculated
    edges: Tensor | None = None  # [G, 3]: trigger, filler, role
    edge_scores: Tensor | None = None  # [G, 3]: as for nodes
    siblings: Tensor | None = None  # [S, 3]: trigger, and two of its fillers in rising order
    sibling_scores: Tensor | None = None  # [S]: both are in one event


class CPJEModel(DocumentModel):
    config_class = CPJEConfig
    processor_class = CPJEProcessor
    pipeline_task = "bio-event-extraction"
    pipeline_class = ("pipelines.events", "EventExtractionPipeline")
    summary = (
        "Finds entities and nested events in biomedical text, by the method of "
        '"Conditional Probability Joint Extraction of Nested Biomedical Events" (CPJE).'
    )

    def __init__(self, config: CPJEConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config, encoder)
        self.schema = schema = Schema(self.config.schema)
        size = config.encoder_config.hidden_size
        piece_size = self.get_input_embeddings().weight.shape[1]
        entity_types, tags = 1 + len(schema.entity_ids), len(schema.uses_tag[0])

        # Added to the encoder's input. The second half of `shapes` is for windows with hints.
        self.shapes = nn.Embedding(2 * SHAPE_COUNT, piece_size)
        self.hints = SpanMarks(entity_types, piece_size)
        self.dropout = nn.Dropout(config.dropout / 2)
        self.tagger = EntityTagger(config, schema, size)
        self.context = ContextEncoder(config, size, entity_types)
        self.triggers = CorpusOutput(config.fusion_size, schema.uses_tag)
        node_size = config.fusion_size + tags * config.use_trigger_probabilities
        self.roles = RoleClassifier(config, schema, node_size)
        self.label_types = nn.Buffer(
            torch.tensor(
                [[t in label for t in range(len(schema.types))] for label in schema.trigger_labels]
            )
        )
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.shapes or module is self.hints.embedding:
            init.zeros_(module.weight)  # Start from the encoder as it was pretrained.
        elif isinstance(module, CorpusOutput):
            for layer in module.own:
                init.zeros_(layer.weight)
            # Nearly every word, span and pair is of class 0.
            prior = torch.zeros_like(module.shared.bias)
            prior[0] = 3.0 if self.config.loss == "cross_entropy" else 0.0
            init.copy_(module.shared.bias, prior)

    def embed(self, batch: Mapping[str, Tensor]) -> Tensor:
        """Word pieces, plus each word's shape, plus a hint where given entities lie.

        Training withholds the hints from some windows, which teaches the model to read raw text.
        """
        pieces, nodes, shape_ids = super().embed(batch), batch["nodes"], batch["shape_ids"]
        hinted = batch["entities_given"] & (self.config.entity_hint_rate > 0)
        if self.training:
            hinted = hinted & (torch.rand_like(hinted.float()) < self.config.entity_hint_rate)
            pieces = pieces * (torch.rand_like(pieces[..., :1]) >= self.config.piece_dropout)
        hints = nodes[(nodes[:, 4] == GIVEN) & hinted[nodes[:, 0]]]
        words = self.shapes(shape_ids + SHAPE_COUNT * hinted[:, None])
        return pieces + spread_words(words + self.hints(hints, shape_ids.shape), batch["word_ids"])

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_ids: Tensor,
        shape_ids: Tensor,
        nodes: Tensor,
        entities_given: Tensor,
        pos_ids: Tensor | None = None,
        heads: Tensor | None = None,
        labels: Mapping[str, Tensor] | None = None,
        piece_vectors: Tensor | None = None,
    ) -> CPJEOutput:
        """Takes what `CPJEProcessor.collate` gives. `piece_vectors` stand in for the encoder."""
        seen = nodes
        if self.training:
            hide = (nodes[:, 4] == GIVEN) & (
                torch.rand_like(nodes[:, 0].float()) < _UNKNOWN_TYPE_RATE
            )
            seen = nodes.clone()
            seen[hide, 3] = UNKNOWN_TYPE
        if piece_vectors is None:
            batch = {"input_ids": input_ids, "word_ids": word_ids, "shape_ids": shape_ids}
            embedded = self.embed(batch | {"nodes": seen, "entities_given": entities_given})
            piece_vectors = self.run_encoder(embedded, attention_mask)
        words = self.dropout(pool_words(piece_vectors, word_ids, shape_ids.shape[1]))
        mask, syntax = shape_ids > 0, (pos_ids, heads)
        if labels is None:
            return self._predict(words, mask, nodes, entities_given, syntax)
        loss = self._entity_loss(words, mask, nodes, labels["corpus"])
        loss = loss + self._event_loss(words, mask, seen, syntax, labels)
        return CPJEOutput(loss=loss / len(words))

    def _node_vectors(self, context: Tensor, tag_logits: Tensor, nodes: Tensor) -> Tensor:
        if self.config.use_trigger_probabilities:
            context = torch.cat([context, tag_logits.softmax(-1)], dim=-1)
        return RangePool(context).mean(nodes[:, 0], nodes[:, 1], nodes[:, 2] + 1)

    def _class_loss(self, logits: Tensor, labels: Tensor, windows: int) -> Tensor:
        config, entropy = self.config, cross_entropy(logits, labels)
        if config.loss == "cross_entropy":
            return entropy
        # Dice does not grow with the batch, as a sum over rows does. Its gradient vanishes once the
        # softmax has settled on class 0, and a little cross-entropy leads out of there.
        dice = windows * dice_loss(logits, labels, config.dice_beta, config.dice_smoothing)
        return dice + config.dice_cross_entropy * entropy

    def _entity_loss(self, words: Tensor, mask: Tensor, nodes: Tensor, corpus: Tensor) -> Tensor:
        logits, exists = self.tagger(words, mask, corpus)
        fits = (nodes[:, 4] != TRIGGER) & (nodes[:, 2] - nodes[:, 1] < logits.shape[2])
        row, first, last, type_, _ = nodes[fits].unbind(1)
        gold = nodes.new_zeros(exists.shape).index_put((row, first, last - first), type_)
        return cross_entropy(logits[exists], gold[exists])

    def _event_loss(
        self, words: Tensor, mask: Tensor, nodes: Tensor, syntax: Any, labels: Mapping[str, Tensor]
    ) -> Tensor:
        """Roles are learnt between gold nodes, and so are probabilities given that both exist."""
        corpus = labels["corpus"]
        context = self.context(words, mask, nodes[nodes[:, 4] != TRIGGER], *syntax)
        tag_logits = self.triggers(context, corpus)
        loss = self._class_loss(tag_logits[mask], labels["tags"][mask], len(words))

        trigger, filler = pairs = candidate_pairs(nodes)
        vectors = self._node_vectors(context, tag_logits, nodes)
        hidden, guesses = self.roles(context, vectors, nodes, pairs, corpus)
        keys = trigger * len(nodes) + filler  # sorted

        def find(trigger: Tensor, filler: Tensor) -> Tensor:
            return torch.searchsorted(keys, trigger * len(nodes) + filler)

        edges = labels["edges"]
        gold = find(edges[:, 0], edges[:, 1])
        roles = torch.zeros_like(trigger).index_put((gold,), edges[:, 2])
        loss = loss + sum(self._class_loss(logits, roles, len(words)) for logits in guesses)
        loss = loss + binary_cross_entropy(self.roles.modifiers(hidden[gold]), labels["modifiers"])

        owner, one, other, together = labels["siblings"].unbind(1)
        siblings = find(owner, one), find(owner, other)
        logits = self.roles.together(context, nodes, hidden, filler, siblings)
        return loss + binary_cross_entropy(logits, together)

    def _find_entities(
        self, words: Tensor, mask: Tensor, entities_given: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Where entities are given, only types that the training data never gave are sought."""
        logits, exists = self.tagger(words, mask, None)
        sought = (~entities_given)[:, None].repeat(1, logits.shape[-1])
        sought[:, self.schema.never_given] = True
        wanted = exists[..., None] & sought[:, None, None, 1:]
        return decode_entities(self._probabilities(logits), wanted, self.config.entity_threshold)

    def _probabilities(self, logits: Tensor) -> Tensor:
        return (logits.float() / self.config.temperature).softmax(-1)

    def _predict(
        self, words: Tensor, mask: Tensor, given: Tensor, entities_given: Tensor, syntax: Any
    ) -> CPJEOutput:
        config = self.config
        found, found_scores = self._find_entities(words, mask, entities_given)
        context = self.context(words, mask, torch.cat([given, found]), *syntax)
        tag_logits = self.triggers(context)
        triggers, trigger_scores = decode_triggers(
            self._probabilities(tag_logits), mask, self.label_types, config.trigger_threshold
        )
        nodes = torch.cat([given, found, triggers])
        exists = torch.cat([found_scores.new_ones(len(given)), found_scores, trigger_scores])

        trigger, filler = pairs = candidate_pairs(nodes)
        vectors = self._node_vectors(context, tag_logits, nodes)
        hidden, guesses = self.roles(context, vectors, nodes, pairs, None)
        modifiers = self.roles.modifiers(hidden).float().sigmoid()
        own = (trigger == filler)[:, None] * modifiers
        node_modifiers = own.new_zeros(len(nodes), 2).index_add(0, trigger, own)

        roles = self._probabilities(guesses[-1])
        roles[:, 0] = 0
        score, role = roles.max(-1)
        kept = ((score > config.edge_threshold) & (trigger != filler)).nonzero()[:, 0]
        trigger, filler = trigger[kept], filler[kept]
        one, other = siblings = sibling_pairs(trigger)
        together = self.roles.together(context, nodes, hidden[kept], filler, siblings)
        return CPJEOutput(
            nodes=nodes,
            node_scores=torch.cat([exists[:, None], node_modifiers], dim=1),
            edges=torch.stack([trigger, filler, role[kept]], dim=1),
            edge_scores=torch.cat([score[kept, None], modifiers[kept]], dim=1),
            siblings=torch.stack([trigger[one], filler[one], filler[other]], dim=1),
            sibling_scores=(together.float() / config.temperature).sigmoid(),
        )
