"""Ontologies in the OBO format.

obonet reads each line. Its whole-file reader would give no line numbers, and would merge stanzas
that have no blank line between them.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator

from networkx import DiGraph, descendants
from obonet.read import parse_tag_line

from ...formats.strict import File
from .draft import IS_A, XREF, Draft
from .semantic_types import OBO_SUBTREES, obo_type

Stanza = dict[str, list[str]]

_SYNONYMS = ("synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym")
_PLAIN = {"ontology", "data-version", "default-namespace", "id", "name", "namespace"}
_PLAIN |= {"is_a", "relationship", "xref", "is_obsolete"}
_QUOTED = re.compile(r'\s*"([^"\\]*(?:\\.[^"\\]*)*)"')
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_XREF_PREFIXES = {"MSH": "MESH", "MeSH": "MESH", "UMLS_CUI": "UMLS", "DrugBank": "DRUGBANK"}


def import_obo(file: File, draft: Draft) -> None:
    stanzas = _stanzas(file)
    _, _, header = next(stanzas)
    terms, nameless = [], []
    for line, kind, term in stanzas:
        if kind != "[Term]" or term["is_obsolete"] == ["true"]:
            continue
        if len(term["id"]) != 1:
            raise file.fault(line, f"this term has {len(term['id'])} ids; give each [Term] one.")
        if term["name"]:
            terms.append(term)
        else:
            nameless.append(line)
    if not terms:
        raise file.fault(None, "there is no [Term] with a name; fetch the ontology again.")
    if nameless:
        problem = f"left out {len(nameless):,} terms that have no name, such as this one."
        warnings.warn(str(file.fault(nameless[0], problem)), stacklevel=1)

    special = _subtree_types(terms)
    for term in terms:
        [id_] = term["id"]
        namespace = [*term["namespace"], *header["default-namespace"], ""][0]
        name, *aliases = (name for tag in ("name", *_SYNONYMS) for name in term[tag])
        type_ = special.get(id_) or obo_type(id_, namespace)
        draft.add(id_, name, aliases, [type_], " ".join(term["def"]))
        for relation, tail in _relations(term):
            draft.relate(id_, relation, tail)
    ontology = [*header["ontology"], file.base_name][0].rpartition("/")[2].removesuffix(".obo")
    draft.sources[" ".join([f"OBO ontology {ontology}", *header["data-version"]])] = None


def _relations(term: Stanza) -> Iterator[tuple[str, str]]:
    for parent in term["is_a"]:
        yield IS_A, parent.split()[0]
    for relationship in term["relationship"]:
        relation, tail, *_ = relationship.split()
        yield relation, tail
    for xref in term["xref"]:
        prefix, _, identifier = xref.split()[0].partition(":")
        yield XREF, f"{_XREF_PREFIXES.get(prefix, prefix)}:{identifier}"


def _subtree_types(terms: list[Stanza]) -> dict[str, str]:
    if not (roots := [term["id"][0] for term in terms if term["id"][0] in OBO_SUBTREES]):
        return {}
    tree = DiGraph([(parent, term["id"][0]) for term in terms for parent in term["is_a"]])
    tree.add_nodes_from(roots)
    return {id_: OBO_SUBTREES[root] for root in roots for id_ in (root, *descendants(tree, root))}


def _stanzas(file: File) -> Iterator[tuple[int, str, Stanza]]:
    """The header and then each stanza, with its first line, its kind and its values by tag."""
    start, kind = 1, "header"
    stanza: Stanza = defaultdict(list)
    for number, line in file.lines():
        line = line.strip()
        if not line or line.startswith("!"):
            continue
        if opening := re.match(r"\[\w+\]", line):
            yield start, kind, stanza
            start, kind, stanza = number, opening[0], defaultdict(list)
            continue
        tag, colon, rest = line.partition(":")
        tag = tag.rstrip()
        if not colon:
            raise file.fault(
                number, 'this is no "tag: value" line; mend it or fetch the file again.'
            )
        if tag == "def" or tag in _SYNONYMS:
            if not (quoted := _QUOTED.match(rest)):
                raise file.fault(number, f"the {tag} is not in quotation marks; put it in a pair.")
            value = quoted[1]
        else:
            value = (parse_tag_line(line).value or "") if tag in _PLAIN else ""
        if "\\" in value:
            value = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value)
        if tag == "relationship" and len(value.split()) < 2:
            raise file.fault(number, "a relationship needs a type and a term; add what is missing.")
        if value := value.strip():
            stanza[tag].append(value)
    yield start, kind, stanza
