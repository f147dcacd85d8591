"""The sign that each event type gives its Theme, and the user's table that overrides it."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ..text.errors import InputError
from ..text.names import normalize_name

# Signs multiply, and an unknown one makes the product unknown.
POSITIVE, NEGATIVE, UNKNOWN = 1, -1, 0
SIGN_NAMES = {POSITIVE: "positive", NEGATIVE: "negative", UNKNOWN: "unknown"}

_DEFAULTS = {
    POSITIVE: """Positive_regulation Activation Gene_expression Transcription Translation Synthesis
        Phosphorylation Acetylation Methylation Glycosylation Hydroxylation Ubiquitination
        DNA_demethylation Protein_processing Binding Localization Transport Planned_process Pathway
        Development Blood_vessel_development Growth Cell_proliferation Cell_division Remodeling
        Cell_differentiation Cell_transformation Carcinogenesis Metastasis Infection Reproduction
        Metabolism Glycolysis""",
    NEGATIVE: """Negative_regulation Inactivation Catabolism Protein_catabolism Degradation
        Amino_acid_catabolism Breakdown Death Cell_death Conversion Dissociation Dephosphorylation
        Deacetylation Demethylation Deubiquitination DNA_methylation""",
    UNKNOWN: "Regulation Mutation",
}
# Keyed by `normalize_name`, so that "negative regulation" finds its row.
DEFAULT_SIGNS = {
    normalize_name(type_): sign for sign, types in _DEFAULTS.items() for type_ in types.split()
}
_SPELLINGS = {
    **dict.fromkeys(["positive", "+"], POSITIVE),
    **dict.fromkeys(["negative", "-"], NEGATIVE),
    **dict.fromkeys(["unknown", "?"], UNKNOWN),
}
_TYPE_HEADERS = {"type", "eventtype", "event"}


def read_signs(path: str | Path) -> dict[str, int]:
    """Read a table of event types and signs, separated by commas, semicolons or tabs."""
    rows = list(_rows(Path(path)))
    type_column, sign_column, width = 0, 1, 2
    for index, (number, cells) in enumerate(rows):
        names = [normalize_name(cell) for cell in cells]
        types = [column for column, name in enumerate(names) if name in _TYPE_HEADERS]
        if types and "sign" in names:
            if len(types) > 1 or names.count("sign") > 1:
                raise InputError(f"{path}:{number}: two columns have the same job; remove one.")
            type_column, sign_column, width = types[0], names.index("sign"), len(cells)
            # A title may stand above the header, but no row of the table.
            above = [row for row in rows[:index] if any(_sign(c) is not None for c in row[1])]
            rows = above + [row for row in rows[index:] if row[1] != cells]
            break
    signs: dict[str, int] = {}
    for number, cells in rows:
        cells = cells + [""] * (width - len(cells))
        type_, spelling = cells[type_column], cells[sign_column]
        sign = _sign(spelling)
        if not type_ or sign is None:
            raise InputError(
                f"{path}:{number}: the event type is {type_!r:.40} and the sign {spelling!r:.40}; "
                'under a header "type,sign", write a type and positive, negative or unknown.'
            )
        if signs.setdefault(normalize_name(type_), sign) != sign:
            raise InputError(f"{path}:{number}: {type_!r} already has another sign; keep one row.")
    if not signs:
        raise InputError(f'{path} has no signs; write rows such as "Regulation,positive".')
    return signs


def _sign(spelling: str) -> int | None:
    # Spreadsheets need an apostrophe before "+" and "-", and word processors lengthen the minus.
    spelling = unicodedata.normalize("NFKC", spelling).lower().removeprefix("'")
    spelling = spelling.replace("−", "-").replace("–", "-")
    try:
        return int(float(spelling)) if float(spelling) in SIGN_NAMES else None
    except ValueError:
        return _SPELLINGS.get(spelling)


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows that are neither empty nor comments, with their line numbers."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text; save it as "CSV UTF-8".') from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); check the path.") from None
    lines = text.splitlines()
    delimiter = max("\t;,", key=lambda sign: sum(sign in line for line in lines))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("#"):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: {error}; save the table as CSV.") from None
