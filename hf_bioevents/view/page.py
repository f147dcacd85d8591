"""Documents as one HTML page, or as the output of a notebook cell. Neither has scripts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TextIO

from ..text.dict_form import Row, from_dict
from ..text.document import Document
from ..text.errors import InputError
from .arcs import lay_out
from .markup import templates
from .passages import find_passages


@dataclass(frozen=True, slots=True, repr=False)
class Drawing:
    """Shows itself in a notebook. `html` is the same as a whole page."""

    documents: tuple[Document, ...]

    @property
    def html(self) -> str:
        return "".join(_render("page.html.jinja", self.documents))

    def _repr_html_(self) -> str:
        return "".join(_render("documents.html.jinja", self.documents))

    def __repr__(self) -> str:
        return (
            f"<Drawing of {len(self.documents)} document(s): show it in a notebook, or see .html>"
        )


def draw(result: Row | Document | Iterable[Row | Document]) -> Drawing:
    """A picture of a pipeline result, a dataset row or a `Document`, or of a list of them."""
    if isinstance(result, str):
        raise InputError("draw takes results, not text; pass the text through a pipeline first.")
    items = [result] if isinstance(result, Mapping | Document) else result
    return Drawing(tuple(x if isinstance(x, Document) else from_dict(x) for x in items))


def write_html(documents: Iterable[Document], stream: TextIO) -> None:
    """Write one self-contained page, holding one document in memory at a time."""
    for piece in _render("page.html.jinja", documents):
        stream.write(piece)


def _render(name: str, documents: Iterable[Document]) -> Iterator[str]:
    template = templates(__package__).get_template(name)
    return template.generate(documents=documents, find_passages=find_passages, lay_out=lay_out)
