"""A tokenizer for plain word vectors, so that such a model saves and loads like any other."""

from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

SPECIAL_WORDS = ("[PAD]", "[UNK]")


def word_tokenizer(words: Sequence[str]) -> Any:
    """`words` are distinct and in lower case. Their ids follow those of the special ones."""
    padding, unknown = SPECIAL_WORDS
    ids = {word: index for index, word in enumerate([*SPECIAL_WORDS, *words])}
    backend = Tokenizer(models.WordLevel(ids, unk_token=unknown))
    backend.normalizer = normalizers.Lowercase()
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token=padding, unk_token=unknown)
