"""Gathers the documents to train and validate on, keeping held-out ones out of training."""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..corpora.loading import load_corpus
from ..text.dict_form import from_dict
from ..text.document import Document
from ..text.errors import InputError
from .recipe import Recipe

_PMID = re.compile(r"(?:PMID[-_:]?)?(\d{6,9})", re.IGNORECASE)
# Holding out does not follow `--seed`, so that runs with different seeds can be compared.
_SPLIT_SEED = 0


@dataclass(frozen=True)
class TrainingData:
    """`corpora` holds training documents by the name that the recipe gave, the main one first."""

    corpora: dict[str, list[Document]]
    validation: list[Document]
    test: list[Document]  # empty unless the recipe asks to score it


def identities(document: Document) -> set[str]:
    """What shows two documents to be one: the PMID, or the text apart from spacing and signs."""
    found = {"text " + re.sub(r"\W+", "", document.text).casefold()}
    if pmid := _PMID.fullmatch(document.id or ""):
        found.add(f"PMID {pmid[1]}")
    return found


def gather(recipe: Recipe, say: Callable[[str], None]) -> TrainingData:
    """Every split that is not trained on is held out, in every corpus, from every corpus."""
    wanted = {recipe.dataset: recipe.train_splits}
    for entry in recipe.auxiliary:
        name, _, splits = entry.partition("@")
        if name in wanted:
            raise InputError(f"The corpus {name} is named twice; name it once.")
        wanted[name] = splits.split("+") if splits else ["train"]

    corpora, held_out, validation, test = {}, [], [], []
    for name, chosen in wanted.items():
        parts = {key: [from_dict(row) for row in rows] for key, rows in load_corpus(name).items()}
        if missing := set(chosen) - parts.keys():
            raise InputError(f"{name} has no split {min(missing)}; it has {', '.join(parts)}.")
        documents = [document for split in chosen for document in parts.pop(split)]
        corpora[name] = [document for document in documents if not document.raw]
        if unlabelled := len(documents) - len(corpora[name]):
            say(f"{name}: left out {unlabelled} texts that have no annotation file.")
        if name == recipe.dataset and "validation" not in chosen:
            if "validation" not in parts:
                corpora[name], parts["validation"] = _hold_out(corpora[name], recipe)
                say(f"{name}: held out {len(parts['validation'])} documents for validation.")
            validation = [document for document in parts["validation"] if not document.raw]
        if name == recipe.dataset and recipe.score_test:
            test = parts.get("test", [])
            if not any(
                document.events or document.relations or document.subjects for document in test
            ):
                raise InputError(f"{name} has no held-out test answers; leave out `score_test`.")
        held_out += [document for part in parts.values() for document in part]

    forbidden, seen = _all_identities(held_out), set[str]()
    for name, documents in corpora.items():
        safe = [document for document in documents if not identities(document) & forbidden]
        fresh = [document for document in safe if not identities(document) & seen]
        seen |= _all_identities(fresh)
        corpora[name] = fresh
        say(
            f"{name}: training on {len(fresh)} documents; dropped {len(documents) - len(safe)} "
            f"that are in a held-out split and {len(safe) - len(fresh)} that an earlier corpus has."
        )
        if not fresh:
            raise InputError(f"{name} has no documents left to train on; add some or leave it out.")
    return TrainingData(corpora, validation, test)


def _all_identities(documents: Iterable[Document]) -> set[str]:
    return {identity for document in documents for identity in identities(document)}


def _hold_out(documents: list[Document], recipe: Recipe) -> tuple[list[Document], list[Document]]:
    if len(documents) < 2:
        raise InputError(
            f"{recipe.dataset} has {len(documents)} annotated documents; add more, since one must "
            "be held out for validation."
        )
    shuffled = random.Random(_SPLIT_SEED).sample(documents, len(documents))
    count = min(max(1, round(recipe.validation_share * len(documents))), len(documents) - 1)
    return shuffled[count:], shuffled[:count]
