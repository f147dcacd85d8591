"""The UMLS Metathesaurus in Rich Release Format, for users who hold its licence."""

from collections import defaultdict
from collections.abc import Mapping
from sys import intern

from ...formats.strict import File
from .draft import IS_A, Draft

FILES = ("MRCONSO.RRF", "MRSTY.RRF", "MRDEF.RRF", "MRREL.RRF")

_SUPPRESSED = ("O", "E", "Y")
# Parent and broader only mirror child and narrower. Siblings and qualifiers say next to nothing.
_LEFT_OUT = ("PAR", "RB", "SIB", "AQ", "QB")


def import_rrf(files: Mapping[str, File], draft: Draft) -> None:
    """Concepts that have an English name which is not suppressed."""
    names, vocabularies = _names(files["MRCONSO.RRF"])
    types = defaultdict(list)
    if file := files.get("MRSTY.RRF"):
        for _, (cui, _, _, type_, *_) in file.records(6):
            types[cui].append(intern(type_))
    definitions: dict[str, str] = {}
    if file := files.get("MRDEF.RRF"):
        for _, (cui, _, _, _, vocabulary, definition, suppress, _) in file.records(8):
            # A definition states no language, so its vocabulary's stands in.
            if vocabulary in vocabularies and suppress not in _SUPPRESSED:
                definitions.setdefault(cui, definition)
    for cui, (name, *aliases) in names.items():
        draft.add(_id(cui), name, aliases, types.get(cui, ()), definitions.get(cui))
    if file := files.get("MRREL.RRF"):
        # A row says what its second concept is to its first.
        for _, (tail, _, _, kind, head, _, _, label, *_, suppress, _) in file.records(16):
            wanted = kind not in _LEFT_OUT and suppress not in _SUPPRESSED
            if wanted and head != tail and head in names and tail in names:
                type_ = label or kind
                type_ = IS_A if type_ in ("isa", "CHD") else intern(type_)
                draft.relate(_id(head), type_, _id(tail))
    draft.licensed = True
    draft.sources["UMLS Metathesaurus"] = None


def _names(file: File) -> tuple[dict[str, list[str]], set[str]]:
    """Each concept's English names, the preferred one first, and the vocabularies that gave any."""
    names: dict[str, list[str]] = defaultdict(list)
    vocabularies = set()
    for _, row in file.records(18):
        cui, language, status, _, form, _, preferred, *_, vocabulary, _, _, name, _, suppress, _ = (
            row
        )
        if language == "ENG" and suppress not in _SUPPRESSED and name.strip():
            first = (status, form, preferred) == ("P", "PF", "Y")
            names[cui].insert(0 if first else len(names[cui]), name)
            vocabularies.add(vocabulary)
    if not names:
        raise file.fault(None, "there is no English name; make a subset that has English sources.")
    return names, vocabularies


def _id(cui: str) -> str:
    return intern(f"UMLS:{cui}")
