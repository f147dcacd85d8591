"""Part-of-speech tags and dependency trees from Stanza, laid over our words."""

import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from .errors import InputError
from .segmentation import Span

UNIVERSAL_TAGS = (
    "X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
    "PROPN", "PUNCT", "SCONJ", "SYM", "VERB",
)  # fmt: skip
_TAG_IDS = {tag: index for index, tag in enumerate(UNIVERSAL_TAGS)}


@dataclass(frozen=True, slots=True)
class Parse:
    """For each word, its index in `UNIVERSAL_TAGS` and that of its head word (-1 at the root)."""

    tags: list[int]
    heads: list[int]


class Parser:
    """Runs a Stanza package that is already on this computer. It never downloads one."""

    def __init__(self, language: str, package: str) -> None:
        remedy = (
            f"This model needs Stanza's {package!r} models. Get them with `pip install stanza` and "
            f"""`python -c "import stanza; stanza.download({language!r}, package={package!r})"`."""
        )
        folder = os.environ.get("STANZA_RESOURCES_DIR")
        try:
            self._pipeline = import_module("stanza").Pipeline(
                language,
                package=package,
                processors="tokenize,pos,lemma,depparse",
                tokenize_no_ssplit=True,
                download_method=None,
                logging_level="ERROR",
                **({"dir": folder} if folder else {}),
            )
        except Exception as error:  # Stanza has a different error for each thing that is missing.
            raise InputError(f"{remedy} ({type(error).__name__}: {error})") from error

    def parse(self, text: str, sentences: Sequence[Sequence[Span]]) -> list[Parse]:
        """Parse each sentence, which is given as the offsets of its words."""
        if not sentences:
            return []
        texts = [re.sub(r"\s", " ", text[words[0][0] : words[-1][1]]) for words in sentences]
        parsed = self._pipeline.bulk_process(texts)
        return [project(found, words) for found, words in zip(parsed, sentences, strict=True)]


def project(parsed: Any, words: Sequence[Span]) -> Parse:
    """Our words are finer than Stanza's, which keep "VEGF-induced" whole.

    The parts of a Stanza word share its tag. The last part takes its place in the tree, and the
    others hang on that part.
    """
    units = [(word, sentence) for sentence in parsed.sentences for word in sentence.words]
    if not units:
        return Parse([0] * len(words), [-1] * len(words))
    starts = [words[0][0] + word.parent.start_char for word, _ in units]
    owners = [units[max(0, bisect_right(starts, start) - 1)] for start, _ in words]
    last_part = {id(word): index for index, (word, _) in enumerate(owners)}
    heads = []
    for index, (word, sentence) in enumerate(owners):
        if last_part[id(word)] != index:
            heads.append(last_part[id(word)])
        else:
            heads.append(last_part.get(id(sentence.words[word.head - 1]), -1) if word.head else -1)
    return Parse([_TAG_IDS.get(word.upos, 0) for word, _ in owners], heads)
