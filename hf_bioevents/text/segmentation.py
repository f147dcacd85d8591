"""Sentences and words by rule, as offsets into the text exactly as given."""

from collections.abc import Iterator

import regex

Span = tuple[int, int]

# A run of letters and digits with their accents, or else one visible character. Each Chinese
# character is a word of its own.
_WORD = regex.compile(
    r"[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{N}\p{M}\u00ad]--\p{Han}]*|[^\s\p{Cc}\p{Cf}\p{Cs}]\p{M}*",
    flags=regex.V1,
)
_PARAGRAPH_BREAK = regex.compile(r"\n[^\S\n]*+\n|\r\r|[\f\u2029]")
_WRAPPED_LINE = regex.compile(r"[\n\r](?<=[^\s.!?]\s{1,4})[^\S\n\r]*+\p{Ll}+\b(?!-)")
_STOP = regex.compile(
    r"""(?P<stop>[.!?]["'”’)\]]{0,3})\s++|(?P<wide>[。！？]++[”’）]?)|[\n\r]\s*+"""
)
_ABBREVIATION = regex.compile(
    r"(?<=\b(?:e\. ?g|i\. ?[evpmcd]|s\.c|p\.o|et al|vs|cf|ca|approx|resp|viz|[Ff]igs?|[Rr]efs?"
    r"|Eqs?|Nos?|Dr|Prof|St|spp?|subsp|var|Inc|Co|Ltd|Suppl|U\.S|S\.[DE]|S\.E\.M))\."
)
# Sentences also begin with names such as "p53", "mRNA", "c-Myc" and "β-catenin".
_SENTENCE_START = regex.compile(
    r"""["'“‘(\[]?(?:[\p{Lu}\p{Lo}\p{N}\p{Greek}]|\p{Ll}{1,5}-?[\p{Lu}\p{N}]"""
    r"|(?:alpha|beta|gamma|\p{Ll})-)"
)


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Every sign is a word of its own, so "VEGF-induced" holds an entity and a trigger."""
    return [match.span() for match in _WORD.finditer(text, start, end)]


def split_sentences(text: str) -> list[Span]:
    """Sentences without the white space around them.

    A blank line always ends a sentence. A line break does so too, unless its paragraph is wrapped
    to a fixed width.
    """
    sentences = []
    start = 0
    for end in _boundaries(text):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            sentences.append((first, first + len(stripped)))
        start = end
    return sentences


def _boundaries(text: str) -> Iterator[int]:
    start = 0
    for end in [*(match.start() for match in _PARAGRAPH_BREAK.finditer(text)), len(text)]:
        wrapped = _WRAPPED_LINE.search(text, start, end) is not None
        for match in _STOP.finditer(text, start, end):
            if _ends_sentence(text, match, wrapped):
                yield match.end()
        yield end
        start = end


def _ends_sentence(text: str, match: "regex.Match[str]", wrapped: bool) -> bool:
    if match["wide"]:
        return True
    if not wrapped and ("\n" in match[0] or "\r" in match[0]):
        return True
    return bool(
        match["stop"]
        and _SENTENCE_START.match(text, match.end())
        and not _ABBREVIATION.match(text, match.start())
    )
