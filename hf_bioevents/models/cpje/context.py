"""Steps 1 to 4 of the paper: from the encoder's word vectors to O."""

from typing import Any

import torch
from torch import Tensor, nn

from ...layers.graph import GatedTreeConvolution
from ...layers.recurrent import BiLSTM, run_forward
from ...layers.words import SpanMarks
from ...text.syntax import UNIVERSAL_TAGS


class ContextEncoder(nn.Module):
    """x = [h ; POS ; entity BIO], L = BiLSTM(x), M = Attention(GCN(h)), O = LSTM([L ; M]).

    A part that is turned off passes its input on.
    """

    def __init__(self, config: Any, size: int, entity_types: int) -> None:
        super().__init__()
        tag_size = config.tag_size
        self.entity_marks = SpanMarks(entity_types, tag_size)
        self.pos = nn.Embedding(len(UNIVERSAL_TAGS), tag_size) if config.use_pos_tags else None
        x_size = size + tag_size * (1 + config.use_pos_tags)
        self.bilstm = BiLSTM(x_size, config.lstm_size) if config.use_bilstm else None
        layers = config.gcn_layers if config.use_gcn else 0
        self.gcn = nn.ModuleList(GatedTreeConvolution(size) for _ in range(layers))
        self.attention = None
        if config.use_attention:
            self.attention = nn.MultiheadAttention(size, config.attention_heads, batch_first=True)
        self.norm = (
            nn.LayerNorm(size) if config.use_attention and config.attention_residual else None
        )
        joined = size + (2 * config.lstm_size if config.use_bilstm else x_size)
        self.fusion: nn.LSTM | nn.Linear = (
            nn.LSTM(joined, config.fusion_size, batch_first=True)
            if config.fusion == "lstm"
            else nn.Linear(joined, config.fusion_size)
        )
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self,
        words: Tensor,
        mask: Tensor,
        entities: Tensor,
        pos_ids: Tensor | None,
        heads: Tensor | None,
    ) -> Tensor:
        """[B, N, D] -> [B, N, fusion_size]."""
        features = [words, self.entity_marks(entities, mask.shape)]
        if self.pos is not None:
            features.append(self.pos(pos_ids))
        sequence = torch.cat(features, dim=-1)
        if self.bilstm is not None:
            sequence = self.bilstm(sequence, mask)

        for layer in self.gcn:
            words = layer(words, heads)
        if self.attention is not None:
            attended = self.attention(words, words, words, ~mask, need_weights=False)[0]
            # New attention gives all words nearly one vector, which alone can saturate the LSTM.
            words = attended if self.norm is None else self.norm(words + attended)

        joined = torch.cat([sequence, words], dim=-1)
        if isinstance(self.fusion, nn.LSTM):
            return self.dropout(run_forward(self.fusion, joined))
        return self.dropout(nn.functional.gelu(self.fusion(joined)))
