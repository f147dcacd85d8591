"""Word vectors from a word2vec file, or trained on the training text, both through gensim."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..text.document import Document
from ..text.errors import InputError
from ..text.windows import sentence_words

# As a recipe's `encoder`, it asks for vectors trained on the training text.
TRAIN_VECTORS = "word2vec"
# A word's vector is scaled so that its values spread like those of the model's other inputs.
_SPREAD = 0.3


def sentences_of(documents: Iterable[Document]) -> list[list[str]]:
    return [
        [document.text[start:end].lower() for start, end in words]
        for document in documents
        for words in sentence_words(document.text)
    ]


def train_vectors(sentences: Sequence[Sequence[str]], size: int, seed: int) -> Any:
    """Skip-gram vectors. One worker, because several would make a run unrepeatable."""
    options = {"sg": 1, "min_count": 2, "epochs": 5, "sample": 1e-4, "alpha": 0.05, "workers": 1}
    try:
        return _gensim().Word2Vec(sentences, vector_size=size, seed=seed, **options).wv
    except RuntimeError:
        raise InputError("No word occurs twice, so none can get a vector; add text.") from None


def read_vectors(path: Path) -> Any:
    """word2vec's binary form if the name has `.bin`, and else its text form, plain or gzipped."""
    binary, keyed_vectors = ".bin" in path.name.lower(), _gensim().KeyedVectors
    try:
        return keyed_vectors.load_word2vec_format(str(path.absolute()), binary=binary)
    except (ValueError, EOFError, OSError) as error:
        raise InputError(
            f"{path} is no whole word2vec file in the {'binary' if binary else 'text'} form "
            f"({error!s:.100}). Its first line gives the number of words and their size, it is "
            "UTF-8 without a byte-order mark, and only a binary one has .bin in its name."
        ) from None


def choose_words(
    vectors: Any, sentences: Iterable[Iterable[str]], most: int
) -> tuple[list[str], Tensor]:
    """The training text's words, and then the file's first, which are its commonest, up to `most`.

    Words are lowered in case. Of those that become one, the first is kept.
    """
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.index_to_key):
        if word is not None:  # gensim leaves the place of a repeated word empty.
            rows.setdefault(word.lower(), row)
    needed = {word for sentence in sentences for word in sentence} & rows.keys()
    if not needed:
        raise InputError("The word vectors have no word of the training text; choose others.")
    words = sorted(rows, key=lambda word: word not in needed)[: max(most, len(needed))]
    chosen = torch.from_numpy(vectors.vectors[[rows[word] for word in words]]).float()
    if not chosen.isfinite().all():
        raise InputError("The word vectors hold values that are no numbers; choose others.")
    chosen = chosen - chosen.mean(0)
    return words, chosen * _SPREAD / chosen.std(correction=0).clamp(min=1e-6)


def _gensim() -> Any:
    try:
        return import_module("gensim.models")
    except ImportError:
        raise InputError("Word vectors need gensim; run `pip install gensim`.") from None
