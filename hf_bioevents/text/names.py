"""One key for the spellings of a name."""

import unicodedata

import regex

# Unicode's names for the letters, but for its "lamda".
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξοπρστυφχψω"
} | {"λ": "lambda"}
_SPELLED_OUT = str.maketrans(_GREEK)
# A dash that ends a word is a minus, as in "CD34- cells", unless a Greek letter follows.
_SEPARATORS = regex.compile(
    rf"(?P<minus>(?<=\w)[\p{{Pd}}−](?=$|[/)]|\s(?!\d|{'|'.join(_GREEK.values())})))"
    r"|(?P<between_digits>(?<=\d)[\s\p{Pd}−_]+(?=\d))"
    r"|[\s\p{Pd}−_\p{Cf}\p{Cc}]"
)


def normalize_name(name: str) -> str:
    """Without case, hyphens and spacing, and with Greek letters spelled out.

    "NF-κB" and "NF kappa B" give "nfkappab". Numbers stay apart: "IL-1-2" is not "IL-12".
    """
    # In this field "ß" is a beta from a keyboard that has none.
    name = unicodedata.normalize("NFKC", name.strip()).replace("ß", "β")
    name = name.casefold().translate(_SPELLED_OUT)
    return _SEPARATORS.sub(lambda match: "-" if match.lastgroup else "", name)
