"""Checks a mention's offsets against the text, and says why they might be wrong."""

import re

from .lines import TextBound, on_one_line


def fits(mention: TextBound, text: str) -> bool:
    """White space at the ends is not compared, because editors and other tools trim it."""
    if not all(piece.start < piece.end <= len(text) for piece in mention.pieces):
        return False
    stated = on_one_line(mention.stated).strip()
    return not stated or stated == on_one_line(_covered(mention, text)).strip()


def explain_misfit(mention: TextBound, text: str) -> str:
    """Cause and remedy, for a mention that does not fit."""
    offsets = ";".join(f"{piece.start} {piece.end}" for piece in mention.pieces)
    if all(piece.start < piece.end <= len(text) for piece in mention.pieces):
        cause = (
            f"offsets {offsets} hold {_covered(mention, text)!r:.60}, not {mention.stated!r:.60}"
        )
    else:
        cause = f"offsets {offsets} are no span of a text of {len(text)} characters"
    return f"{cause}; {_remedy(mention, text)}."


def _covered(mention: TextBound, text: str) -> str:
    return " ".join(text[piece.start : piece.end] for piece in mention.pieces)


def _remedy(mention: TextBound, text: str) -> str:
    if mention.stated:
        if "\r\n" in text and fits(mention, text.replace("\r\n", "\n")):
            return "they fit LF line ends, so save the .txt file with those instead of CRLF"
        if "\r" not in text and fits(mention, text.replace("\n", "\r\n")):
            return "they fit CRLF line ends, so save the .txt file with those instead of LF"
        found = [match.span() for match in re.finditer(re.escape(mention.stated), text)]
        if found:
            start, end = min(found, key=lambda span: abs(span[0] - mention.pieces[0].start))
            return f"correct them (counting characters, the nearest match is {start} {end})"
    return "count characters from 0, with the end excluded"
