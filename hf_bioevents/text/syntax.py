"""Part-of-speech tags, dependency trees and named entities from Stanza, laid over our words."""

import os
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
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


@dataclass(frozen=True, slots=True)
class Tags:
    """For each word, its index in `UNIVERSAL_TAGS` and the type of its named entity, if any."""

    parts_of_speech: list[int]
    entities: list[str | None]


class Parser:
    def __init__(self, language: str, package: str) -> None:
        steps = ("tokenize", "pos", "lemma", "depparse")
        self._pipeline = _open(language, dict.fromkeys(steps, package))

    def parse(self, text: str, sentences: Sequence[Sequence[Span]]) -> list[Parse]:
        """Parse each sentence, which is given as the offsets of its words."""
        return list(map(project, _run(self._pipeline, text, sentences), sentences))


class Tagger:
    """Finds parts of speech if `pos` is set, and named entities if there is a `ner_package`."""

    def __init__(self, language: str, package: str, pos: bool, ner_package: str | None) -> None:
        steps = {"tokenize": package, "pos": package if pos else None, "ner": ner_package}
        self._pipeline = _open(language, {step: name for step, name in steps.items() if name})

    def entity_types(self) -> list[str]:
        return sorted(self._pipeline.processors["ner"].get_known_tags())

    def tag(self, text: str, sentences: Sequence[Sequence[Span]]) -> list[Tags]:
        found = []
        for parsed, words in zip(_run(self._pipeline, text, sentences), sentences, strict=True):
            owners = [word for word, _ in _owners(parsed, words)]
            tags = [_TAG_IDS.get(word.upos, 0) for word in owners]
            entities = [(word.parent.ner or "O").partition("-")[2] or None for word in owners]
            found.append(Tags(tags or [0] * len(words), entities or [None] * len(words)))
        return found


def _open(language: str, packages: Mapping[str, str]) -> Any:
    """Stanza's pipeline, from packages that are already on this computer. It never downloads."""
    package = packages["tokenize"]
    others = {step: name for step, name in packages.items() if name != package}
    wanted = f"{language!r}, package={package!r}" + f", processors={others}" * bool(others)
    remedy = (
        f"This model needs Stanza's {package!r} models. Get them with `pip install stanza` and "
        f'`python -c "import stanza; stanza.download({wanted})"`.'
    )
    folder = os.environ.get("STANZA_RESOURCES_DIR")
    try:
        return import_module("stanza").Pipeline(
            language,
            package=dict(packages),
            processors=",".join(packages),
            tokenize_no_ssplit=True,
            download_method=None,
            logging_level="ERROR",
            **({"dir": folder} if folder else {}),
        )
    except Exception as error:  # Stanza has a different error for each thing that is missing.
        raise InputError(f"{remedy} ({type(error).__name__}: {error})") from error


def _run(pipeline: Any, text: str, sentences: Sequence[Sequence[Span]]) -> list[Any]:
    texts = [re.sub(r"\s", " ", text[words[0][0] : words[-1][1]]) for words in sentences]
    return pipeline.bulk_process(texts) if texts else []


def _owners(parsed: Any, words: Sequence[Span]) -> list[tuple[Any, Any]]:
    """Stanza's word and sentence for each of our words, or nothing if it found no word."""
    units = [(word, sentence) for sentence in parsed.sentences for word in sentence.words]
    starts = [words[0][0] + word.parent.start_char for word, _ in units]
    return [units[max(0, bisect_right(starts, start) - 1)] for start, _ in words if units]


def project(parsed: Any, words: Sequence[Span]) -> Parse:
    """Our words are finer than Stanza's, which keep "VEGF-induced" whole.

    The parts of a Stanza word share its tag. The last part takes its place in the tree, and the
    others hang on that part.
    """
    if not (owners := _owners(parsed, words)):
        return Parse([0] * len(words), [-1] * len(words))
    last_part = {id(word): index for index, (word, _) in enumerate(owners)}
    heads = []
    for index, (word, sentence) in enumerate(owners):
        if last_part[id(word)] != index:
            heads.append(last_part[id(word)])
        else:
            heads.append(last_part.get(id(sentence.words[word.head - 1]), -1) if word.head else -1)
    return Parse([_TAG_IDS.get(word.upos, 0) for word, _ in owners], heads)
