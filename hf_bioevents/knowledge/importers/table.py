"""A user's own table of concepts, or of relations, as a spreadsheet saves it."""

import re
import warnings

from ...formats.delimited import MISSING, Header
from ...formats.strict import File
from ...text.errors import InputError
from .draft import IS_A, Draft

CONCEPTS = {
    "id": ("id", "conceptid", "identifier", "cui", "code"),
    "name": ("name", "preferredname", "conceptname", "preferredlabel", "label", "term"),
    "aliases": ("aliases", "alias", "synonyms", "synonym"),
    "types": ("types", "type", "semantictypes", "semantictype", "category"),
    "definition": ("definition", "description"),
    "parents": ("parents", "parent", "parentid", "isa"),
}
RELATIONS = {
    "head": ("head", "subject"),
    "type": ("relation", "type", "predicate"),
    "tail": ("tail", "object"),
}
# What spreadsheets make of gene symbols such as SEPT2, and of long numbers.
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SPOILT = re.compile(
    rf"\d\d?[-. ]{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d\d?/\d\d?/\d{{4}}|\d[.,]\d+E\+\d+"
)


def import_concept_table(file: File, draft: Draft) -> None:
    header, rows = file.table(CONCEPTS, ["name"])
    _warn_of_other_columns(file, header)
    with_commas, separated, empty = [], False, True
    for line, row in rows:
        # "NA" is a name of neuraminidase, but anywhere else it is how R writes an empty cell.
        row = {field: cell for field, cell in row.items() if field == "name" or cell not in MISSING}
        try:
            id_ = _add(row, "id" in header.columns, draft)
        except InputError as error:
            raise file.fault(line, error) from None
        for parent in _items(row.get("parents", "")):
            draft.relate(id_, IS_A, _id(parent, "id" in header.columns), f"{file.name}:{line}")
        aliases, empty = row.get("aliases", ""), False
        separated |= len(_items(aliases)) > 1
        with_commas += [line] * bool(re.search(r", |[^\W\d],|,[^\W\d]", aliases))
    if empty:
        raise file.fault(header.line, "there is no row under the headings; add the concepts.")
    if with_commas and not separated:
        problem = 'a comma does not separate aliases; if these are several, put "|" between them.'
        warnings.warn(str(file.fault(with_commas[0], problem)), stacklevel=1)
    draft.sources[f"table {file.base_name}"] = None


def import_relation_table(file: File, draft: Draft) -> None:
    header, rows = file.table(RELATIONS, RELATIONS)
    _warn_of_other_columns(file, header)
    for line, row in rows:
        if empty := [field for field in RELATIONS if row[field] in MISSING]:
            raise file.fault(line, f"the relation has no {empty[0]}; add it or remove the row.")
        draft.relate(row["head"], row["type"], row["tail"], f"{file.name}:{line}")
    draft.sources[f"table {file.base_name}"] = None


def _add(row: dict[str, str], has_ids: bool, draft: Draft) -> str:
    name, aliases = row["name"], _items(row.get("aliases", ""))
    id_ = _id(row.get("id", "") if has_ids else name, has_ids)
    if has_ids and not id_:
        raise InputError("the concept has no id; add one or remove the row.")
    if not name and id_ not in draft.concepts:
        raise InputError("the concept has no name; add one or remove the row.")
    if spoilt := next(filter(_SPOILT.fullmatch, [id_, name, *aliases]), None):
        raise InputError(
            f"a spreadsheet has turned a name or id into {spoilt}; format its column as text."
        )
    draft.add(id_, name, aliases, _items(row.get("types", "")), row.get("definition"))
    return id_


def _id(cell: str, has_ids: bool) -> str:
    return cell if has_ids else f"USER:{' '.join(cell.split())}"


def _items(cell: str) -> list[str]:
    """Bars separate. Without one, semicolons and line breaks do."""
    items = re.split(r"[|\n]" if "|" in cell else r"[;\n]", cell)
    return [item.strip() for item in items if item.strip()]


def _warn_of_other_columns(file: File, header: Header) -> None:
    used = header.columns.values()
    if others := [c.strip() for i, c in enumerate(header.cells) if i not in used and c.strip()]:
        problem = f"these columns have no known heading and are not read: {', '.join(others)}."
        warnings.warn(str(file.fault(header.line, problem)), stacklevel=1)
