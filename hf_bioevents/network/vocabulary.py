"""What the words and types of an event say beyond its sign."""

from functools import cache

import regex

from ..text.document import Entity, Event
from ..text.names import normalize_name

_REGULATIONS = {
    "regulation",
    "positiveregulation",
    "negativeregulation",
    "activation",
    "inactivation",
}
_LIVING = regex.compile(
    r"(?i)(?<![a-z])(cell|cellular|tissue|organ|organism|species|anatomy|anatomical"
    r"|pathological|cancer|tumou?r|disease)s?(?![a-z])"
)
# Types such as Localization cover several processes, which their triggers tell apart.
_PROCESSES = {
    "localization": {
        "migrat|motil|chemota": "migration",
        "metasta": "metastasis",
        "inva[sd]": "invasion",
        "recruit": "recruitment",
        "infiltrat": "infiltration",
        "secret|releas": "secretion",
        "leak|extravas": "leakage",
        "deposit|accumul": "accumulation",
    },
    "development": {
        "transform": "transformation",
        "form": "formation",
        "differentiat": "differentiation",
        "progress": "progression",
        "sprout": "sprouting",
        "regenerat|repair": "regeneration",
        "matur": "maturation",
    },
    "binding": {"adhe|attach": "adhesion", "aggregat": "aggregation", "interact": "interaction"},
    "death": {"apopto": "apoptosis", "necro": "necrosis", "dysfunction": "dysfunction"},
    "blood vessel development": {"": "vascularization"},
    "growth": {"prolifer": "proliferation"},
    "breakdown": {"dysfunction": "dysfunction", "damag|injur": "damage"},
}
_PROPERTY = regex.compile(
    r" (density|permeability|function|count|number|volume|size|area|weight|mass|burden|length"
    r"|diameter|thickness|integrity|morphology|stability|maturity|perfusion|flow|tone)s?\b"
)
# Where no pattern fits, a noun such as "ruffling" says more than these types' names do.
_VAGUE_PROCESSES = {"localization", "development", "remodeling"}
_PROCESS_NOUN = regex.compile(r"(?:[\w-]+ )?\w{3,}(?:[st]ion|ment|sis|ling|king|hing)")
_ADJECTIVE = regex.compile(r"(?i)\w+(?:ular|lial|atic|nal|ous)")
_NOUN_AFTER = regex.compile(r" (\p{Ll}{4,})\b")
_NO_DIRECTION = regex.compile(r"(?i)(?:dys|de|mis)-?regulat|aberran|abnormal|perturb|\balter")
_INDEPENDENT = regex.compile(r"(?i)independen|unaffected|unchanged|unaltered|regardless")
_SURVIVAL = regex.compile(r"(?i)surviv|viab")
_REMOVAL = regex.compile(
    r"(?i)knock|silenc|deplet|remov|delet|ablat|resect|excis|ectom|withdraw|depriv|neutraliz"
    r"|\bKO\b|RNAi|interference"
)
_ABSENCE = regex.compile(r"(?i)deficien|null|lack|loss|absen|knock|negative|-/-")
_AGAINST = (
    r"(?:s[ih]RNA|antisense|RNAi|inhibitor|antagonist|blocker"
    r"|(?:neutrali[sz]ing |blocking )?antibod)"
)
_NAMES_AN_AGENT = regex.compile(rf"(?i){_AGAINST}|^anti-")
_AGENT_AFTER = regex.compile(rf"(?i)\)?[ -](?:specific |small interfering )?{_AGAINST}")
_AGENT_BEFORE = regex.compile(
    rf"(?i)(?<=\banti-|\bdominant[ -]negative |{_AGAINST}(?:s|y|ies)? (?:of|to|against|targeting) )"
)
_ANY_TREATMENT = regex.compile(r"(?i)(un|non|pre)?-?(treat|therap|inject|administ|expos|cultur)\w*")


def is_regulation(event: Event) -> bool:
    return type_key(event.type) in _REGULATIONS


@cache
def type_key(type_: str) -> str:
    return normalize_name(type_)


@cache
def is_living(entity_type: str) -> bool:
    """Cells, tissues, organisms and the like. Every other type counts as a molecule."""
    return bool(_LIVING.search(entity_type))


def type_name(event: Event) -> str:
    """The type in plain words: "Gene_expression" is "gene expression"."""
    return " ".join(word if word.isupper() else word.lower() for word in event.type.split("_"))


def process_name(event: Event) -> str:
    """The word to put after a Theme, as in "endothelial cell migration"."""
    if is_survival(event):
        return "survival"
    name = type_name(event).removeprefix("cell ").removeprefix("gene ").removeprefix("protein ")
    trigger = " ".join(event.trigger.text.lower().split())
    for pattern, process in _PROCESSES.get(name, {}).items():
        if regex.search(pattern, trigger):
            return process
    return trigger if name in _VAGUE_PROCESSES and _PROCESS_NOUN.fullmatch(trigger) else name


def property_after(entity: Entity, text: str) -> str:
    """What is measured of a cell or tissue, as in "vascular permeability", which is no event."""
    found = _PROPERTY.match(text, entity.end) if is_living(entity.type) else None
    return found[1] if found else ""


def noun_after(entity: Entity, text: str) -> str:
    """An adjective is no node by itself, so it takes the next word: "vascular physiology"."""
    is_adjective = is_living(entity.type) and _ADJECTIVE.fullmatch(entity.text)
    found = _NOUN_AFTER.match(text, entity.end) if is_adjective else None
    return found[1] if found else ""


def has_no_direction(event: Event) -> bool:
    """Whether a regulation says only that something is amiss, as "dysregulation" does."""
    return is_regulation(event) and bool(_NO_DIRECTION.search(event.trigger.text))


def is_denial(event: Event) -> bool:
    """Whether a regulation's own trigger denies it, as "independent" does."""
    return is_regulation(event) and bool(_INDEPENDENT.search(event.trigger.text))


def is_survival(event: Event) -> bool:
    """Corpora mark survival as a negated death. A model may find the word and miss the negation."""
    return type_key(event.type) in ("death", "celldeath") and (
        event.negated or bool(_SURVIVAL.search(event.trigger.text))
    )


def is_removal(event: Event) -> bool:
    """Whether a planned process takes its subject away, as a knockdown does."""
    return bool(_REMOVAL.search(event.trigger.text))


def is_absence(event: Event) -> bool:
    """Whether the trigger itself is the negation, as "deficiency" is of an expression."""
    return not is_regulation(event) and bool(_ABSENCE.search(event.trigger.text))


def is_inhibitor(entity: Entity) -> bool:
    """Whether the mention itself is the agent, as "VEGF siRNA" is."""
    return bool(_NAMES_AN_AGENT.search(entity.text))


def stands_for_inhibitor(entity: Entity, text: str) -> bool:
    """Whether the mention is only what an agent acts against, as "VEGF" is in "VEGF siRNA"."""
    return not is_inhibitor(entity) and bool(
        _AGENT_AFTER.match(text, entity.end) or _AGENT_BEFORE.match(text, entity.start)
    )


def is_any_treatment(event: Event) -> bool:
    """Whether the trigger says only that something was done, unlike "radiotherapy"."""
    return bool(_ANY_TREATMENT.fullmatch(event.trigger.text))
