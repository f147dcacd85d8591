import io
from dataclasses import replace
from itertools import combinations

import pytest
from browser import chromium
from notation import annotate

from hf_bioevents.network import report
from hf_bioevents.network.folder import write_network
from hf_bioevents.network.graph import build_network
from hf_bioevents.text.dict_form import to_dict
from hf_bioevents.text.document import Document, Entity, Fragment, Relation
from hf_bioevents.text.errors import InputError
from hf_bioevents.view.page import draw, write_html

MARKUP = "\"></script><script>document.title='run'</script><b>&amp;"
NESTED = annotate(
    "Plain. So 😀 [TNF-α] {inhibits} [B]-{induced} {expression} of [C].",
    "Gene_expression expression Theme:C",
    "+ induced Cause:B Theme:E1",
    "- inhibits Cause:TNF-α Theme:E2",
    id="12345678",
    score=0.9,
)
MARKED_UP = annotate(f"[{MARKUP}] {{induces}} [C]", f"+ induces Cause:{MARKUP} Theme:C", id=MARKUP)


@pytest.fixture(scope="module")
def open_file():
    with chromium() as open_file:
        yield open_file


@pytest.fixture
def show(open_file, tmp_path):
    def show(*documents):
        with (tmp_path / "page.html").open("w", encoding="utf-8") as file:
            write_html(documents, file)
        return open_file(tmp_path / "page.html")

    return show


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def assert_legible(page, selector):
    """The shapes lie inside their picture, and none covers another."""
    script = "shapes => shapes.map(shape => shape.getBoundingClientRect().toJSON())"
    [frame], boxes = (page.eval_on_selector_all(s, script) for s in ("svg", selector))
    assert boxes
    for box in boxes:
        assert frame["left"] - 1 <= box["left"] <= box["right"] <= frame["right"] + 1
        assert frame["top"] - 1 <= box["top"] <= box["bottom"] <= frame["bottom"] + 1
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert across < 2 or down < 2


def test_nested_events_are_drawn(show):
    page = show(NESTED, Document(""))
    assert texts(page, "section p") == ["Plain.", "This document has no text."]
    assert "".join(texts(page, ".words")) == NESTED.text.removeprefix("Plain. ")
    assert texts(page, ".trigger text") == [
        "Negative regulation",
        "Positive regulation",
        "Gene expression",
    ]
    assert sorted(texts(page, ".role")) == ["Cause"] * 2 + ["Theme"] * 3
    assert_legible(page, ".tag rect, .words, .role")


def test_long_passages_wrap_and_arcs_cross_lines_and_sentences(show):
    text = "[alpha and beta chain] " + "word " * 60 + "ends. It may {induce} [B]."
    document = annotate(text, "+ induce Cause:alpha_and_beta_chain Theme:B speculated")
    pieces = Fragment(0, 5), Fragment(15, 20)
    inner = Entity("T9", "Part", 0, 20, "alpha and beta chain", fragments=pieces)
    relations = (Relation("R1", "frag", "T9", "alpha_and_beta_chain"),)
    page = show(replace(document, entities=(*document.entities, inner), relations=relations))
    assert "".join(texts(page, ".words")).replace(" ", "") == document.text.replace(" ", "")
    assert set(texts(page, ".role")) == {
        "Theme",
        "frag",
        "Cause of induce",
        "Cause: alpha and beta chain",
    }
    assert page.locator(".bar").count() == 5
    assert texts(page, ".speculated text") == ["Positive regulation (speculated)"]
    assert_legible(page, ".tag rect, .words, .role")


def test_markup_in_a_picture_stays_text(show):
    page = show(replace(MARKED_UP, events=(replace(MARKED_UP.events[0], type=MARKUP),)))
    assert page.locator("script, b").count() == 0
    assert (
        texts(page, "h2") == texts(page, ".trigger text") == texts(page, ".words")[:1] == [MARKUP]
    )


def test_a_notebook_shows_the_same_as_the_page():
    stream = io.StringIO()
    write_html([NESTED], stream)
    for result in (NESTED, to_dict(NESTED), [to_dict(NESTED)]):
        assert draw(result)._repr_html_() in stream.getvalue()
        assert draw(result).html == stream.getvalue()
    with pytest.raises(InputError, match="pipeline"):
        draw("VEGF induces angiogenesis.")


def test_the_page_is_written_as_documents_arrive():
    stream = io.StringIO()

    def documents():
        yield NESTED
        assert "inhibits" in stream.getvalue()
        yield MARKED_UP

    write_html(documents(), stream)
    assert stream.getvalue().count("<article>") == 2


def test_the_report_searches_and_opens_evidence(open_file, tmp_path):
    write_network(build_network([NESTED, MARKED_UP]), tmp_path)
    page = open_file(tmp_path / "report.html")
    assert (page.locator(".edge").count(), page.locator(".row").count()) == (3, 3)
    page.fill("#search", "tnf alpha")
    page.click(".row")
    assert texts(page, ".evidence mark") == ["TNF-α", "inhibits", "C"]
    assert texts(page, ".source") == ["12345678 for 0.90"]
    page.fill("#search", "")
    page.select_option("#sign", "positive")
    assert texts(page, ".row button") == [MARKUP, "B"]
    page.locator(".node").first.click()
    assert texts(page, ".sentence") == [MARKED_UP.text]
    assert page.title() == "What regulates what"


def test_a_large_report_says_what_it_leaves_out(open_file, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "TABLE_EDGES", 120)
    pairs = [(0, 0)] * 9 + [(number, number % 7) for number in range(1, 150)]
    documents = (
        annotate(f"[A{a}] {{induces}} [B{b}]", f"+ induces Cause:A{a} Theme:B{b}", id=None)
        for a, b in pairs
    )
    write_network(build_network(documents), tmp_path)
    page = open_file(tmp_path / "report.html")
    assert_legible(page, ".node rect")
    assert "The other 30 are in edges.csv" in page.text_content("#limit")
    assert page.text_content("#count") == "100 of 120 edges"
    page.click("#more")
    assert page.locator(".row").count() == 120
    page.locator(".row").first.click()
    assert texts(page, ".evidence p")[6:] == ["3 more in evidence.csv"]
