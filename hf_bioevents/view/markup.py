"""What every page shares: escaping templates, and the width of text before a browser sets it."""

import unicodedata
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

# Arial's and Helvetica's widths, in thousandths of the font size.
_WIDTHS = {
    character: width
    for width, characters in {
        222: "ijl'",
        278: " !,./:;I[\\]ft|",
        333: '()-r"*`{}',
        500: "Jcksvxyz",
        611: "FTZ+<=>~",
        667: "&ABEKPSVXY",
        722: "CDHNRUw",
        778: "GOQ",
        833: "Mm%",
        944: "W@",
    }.items()
    for character in characters
}


@cache
def templates(package: str) -> Environment:
    """The `templates` folder of a package. All that is put into them is escaped."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: round(value, 1) if isinstance(value, float) else value,
    )


def text_width(text: str, size: float) -> float:
    """In pixels. Drawings set `textLength` to this, so another font fits as well."""
    return size * sum(map(_width, text)) / 1000


@cache
def _width(character: str) -> int:
    if character.isspace():
        return _WIDTHS[" "]
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1000
    return _WIDTHS.get(character, 556)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
