"""Merges the terms of all papers into nodes, each with a label of its own."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from ..text.names import normalize_name
from .evidence import Term
from .naming import Name, Names


@dataclass(frozen=True, slots=True)
class Node:
    """`kind` is "molecule", "anatomy" (cells, tissues and organisms) or "process"."""

    label: str
    kind: str
    identifier: str = ""


def merge_terms(terms: Counter[Term], names: Names) -> dict[Term, Node]:
    keys = {name: names.resolve(name) for term in terms for name in term.names}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    living: Counter[str] = Counter()
    for term, count in terms.items():
        for name in term.names:
            spellings[keys[name]][_spelling(name, term.living)] += count
            living[keys[name]] += count if term.living else -count
    labels = _distinct({key: names.label(key, found) for key, found in spellings.items()}, names)

    nodes: dict[str, Node] = {}
    merged = {}
    for term in terms:
        parts = sorted({keys[name] for name in term.names})
        label = f"{'/'.join(labels[key] for key in parts)} {term.process}".strip()
        kind = "process" if term.process else "anatomy" if living[parts[0]] > 0 else "molecule"
        # "cell" with "death" is the same node as a "cell death" that has no Theme.
        node = Node(label, kind, names.identifiers(parts))
        merged[term] = nodes.setdefault(normalize_name(label), node)
    return merged


def _spelling(name: Name, living: bool) -> str:
    """Molecules go by their symbols, but "EC" is spelled out, and so is "Hyp" for "hyperforin"."""
    long = name.long_form
    text = long if long and (living or long.isalpha()) else name.written
    first = text.partition(" ")[0]
    return text[0].lower() + text[1:] if living and len(first) > 3 and first[1:].islower() else text


def _distinct(labels: dict[str, str], names: Names) -> dict[str, str]:
    """Things that are written alike get their id or long form, as in "ER (estrogen receptor)"."""
    uses = Counter(normalize_name(label) for label in labels.values())
    return {
        key: f"{label} ({names.explain(key) or key})"
        if uses[normalize_name(label)] > 1 and key != normalize_name(label)
        else label
        for key, label in labels.items()
    }
