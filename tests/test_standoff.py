import gzip

import pytest

from hf_bioevents.formats.annotated import check_annotated, read_annotated
from hf_bioevents.formats.standoff import check_folder, read_document, read_folder, read_predictions
from hf_bioevents.text.document import (
    Argument,
    Attribute,
    Equivalence,
    Fragment,
    Link,
    Note,
    Relation,
)
from hf_bioevents.text.errors import InputError

TEXT = "IL-2 and -4 bind α-actin.\nThis is blocked."
ANN = """\
T1\tCytokine 0 4\tIL-2
T2\tCytokine 0 2;9 11\tIL -4
T3\tProtein 16 24\t α-actin
T4\tBinding 12 16\tbind
T5\tBlocking 34 41\tblocked
E2\tBlocking:T5 Theme:E1
E1\tBinding:T4 Theme1:T1 Theme2:T3
R1\tNear Left:T1 Right:T4
*\tEquiv T1 T2
*\tEquiv T2 T3
M1\tNegation E1
A1\tSpeculation E2
A2\tConfidence E1 High
N1\tReference T1 GO:GO:0005134\tinterleukin 2
#1\tAnnotatorNotes T3\tbeta, perhaps?
"""


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read(folder, text=TEXT, ann=ANN):
    return read_document(save(folder, {"d.txt": text, "d.ann": ann}) / "d.txt")


def test_every_kind_of_line(tmp_path):
    document = read(tmp_path)
    first, second, third = document.entities
    assert first.links == (Link("GO", "GO:0005134", "interleukin 2", "N1"),)
    assert (second.text, second.fragments) == ("IL-2 and -4", (Fragment(0, 2), Fragment(9, 11)))
    assert third.text == " α-actin"
    outer, inner = document.events
    assert inner.arguments == (Argument("Theme1", "T1"), Argument("Theme2", "T3"))
    assert [(e.negated, e.speculated) for e in (outer, inner)] == [(False, True), (True, False)]
    assert document.relations == (Relation("R1", "Near", "T1", "T4", None, "Left", "Right"),)
    assert document.equivalences == (Equivalence(("T1", "T2")), Equivalence(("T2", "T3")))
    assert document.attributes == (Attribute("A2", "Confidence", "E1", "High"),)
    assert document.notes == (Note("#1", "T3", "beta, perhaps?"),)


@pytest.mark.parametrize(
    ("text", "ann"),
    [
        (TEXT, ANN.replace("\n", "\r\n")),
        (TEXT, ANN.replace("\n", "\r")),
        (TEXT, ANN.replace("\n", " \t\n\n")),
        (TEXT, ANN.replace("\t", "    ")),
        (TEXT, ANN.rstrip()),
        (TEXT, "# checked twice\n" + ANN),
        ("\ufeff" + TEXT, "\ufeff" + ANN),
    ],
)
def test_files_as_editors_save_them(text, ann, tmp_path):
    assert read(tmp_path / "saved", text, ann) == read(tmp_path / "clean")


@pytest.mark.parametrize("before", ["a\r\nb\r\n", "\ufeff", "😀\u00a0e\u0301\t", "\x0c\u2028"])
def test_offsets_count_the_text_as_stored(before, tmp_path):
    line = f"T1\tProtein {len(before)} {len(before) + 5}\tVEGF \n"
    document = read(tmp_path, f"{before}VEGF binds", line)
    assert (document.text, document.entities[0].text) == (f"{before}VEGF binds", "VEGF ")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tProtein 1 5\tIL-2", "nearest match is 0 4"),
        ("T9\tProtein 40 99\tx", "no span of a text of 42"),
        ("T9\tProtein 4 4\t", "no span"),
        ("T9\tProtein 35 42\tblocked", "fit CRLF line ends"),
        ("T9\tProtein zero 4\tIL-2", "malformed"),
        ("T1\tProtein 0 4\tIL-2", "already used at d.ann:1"),
        ("E9\tBinding:T4 Theme:T77", "T77, which does not exist"),
        ("E9\tBinding:T77", "T77, which does not exist"),
        ("E9\tBinding:E1", "cannot refer to E1"),
        ("E9\tBinding:T4 Theme:R1", "cannot refer to R1"),
        ("E9\tBinding:T4 Theme", "malformed"),
        ("E9\tBinding:T4 Theme:E9", "cycle (E9 -> E9)"),
        ("*\tEquiv T1 T77", "T77"),
        ("M9\tNegation E77", "E77"),
        ("<<<<<<< HEAD", "is no annotation"),
    ],
)
def test_a_fault_names_file_line_and_cause(line, cause, tmp_path):
    with pytest.raises(InputError, match=r"d\.ann:16: ") as caught:
        read(tmp_path, ann=ANN + line)
    assert cause in str(caught.value) and "\n" not in str(caught.value)


def test_a_text_converted_to_crlf_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"d\.ann:5: .*fit LF line ends"):
        read(tmp_path, TEXT.replace("\n", "\r\n"))


def test_check_lists_every_fault_once(tmp_path):
    ann = "T1\tX 0\nT2\tX 0 3\tIL-2\nE1\tX:T1 A:E2\nE2\tX:T1 A:E1\nE3\tX:T1 A:E3 B:T8\n"
    files = {"a.txt": TEXT, "a.ann": ann, "b.a2": "", "c.txt": "\né".encode("latin-1")}
    files |= {"d.txt": TEXT, "d.ann": ANN, "d.a1": "T1\tOther 0 4\tIL-2"}
    places = [str(fault).split(": ")[0] for fault in check_folder(save(tmp_path, files))]
    expected = [*(f"a.ann:{line}" for line in (1, 2, 3, 5, 5)), "b.a2", "c.txt:2", "d.ann"]
    assert sorted(places) == [str(tmp_path / place) for place in expected]


def test_stray_files_and_dotted_names(tmp_path):
    strays = ["README", "README.txt", "LICENSE.txt", "annotation.conf", "._a.txt", ".git/x.txt"]
    files = dict.fromkeys(strays, b"\xff") | {"a.v1.2.txt": TEXT, "a.v1.2.ann": ANN}
    files |= {"a.TXT": "Raw.", "b.txt": "None.", "b.a1": ""}
    documents = read_folder(save(tmp_path, files))
    assert [(d.id, d.raw) for d in documents] == [("a", True), ("a.v1.2", False), ("b", False)]


def test_subfolders(tmp_path):
    save(tmp_path, dict.fromkeys(["x/1.txt", "x/2.txt", "y/z/1.txt"], "Text."))
    assert [document.id for document in read_folder(tmp_path)] == ["x/1", "2", "y/z/1"]
    with pytest.warns(UserWarning, match="3 documents in subfolders"):
        assert [d.id for d in read_folder(save(tmp_path, {"0.txt": "Top."}))] == ["0"]


def test_a_folder_with_no_documents_is_refused(tmp_path):
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(InputError, match=folder.name):
            list(read_folder(folder))


def test_predictions_borrow_only_given_entities(tmp_path):
    files = {"d.txt": TEXT, "d.a1": "T1\tProtein 0 4\tIL-2", "d.a2": "T2\tEntity 9 11\t-4"}
    gold = {document.id: document for document in read_folder(save(tmp_path / "gold", files))}
    assert [entity.given for entity in gold["d"].entities] == [True, False]

    folder = save(tmp_path / "out", {"d.a2": "T2\tBinding 12 16\tbind\nE1\tBinding:T2 Theme:T1"})
    [predicted] = read_predictions(folder, gold)
    assert (predicted.text, predicted.entities) == (TEXT, gold["d"].entities[:1])
    assert predicted.events[0].trigger.text == "bind"
    [encoded] = read_predictions(save(tmp_path / "doi", {"1%2Fd.a2": ""}), {"1/d": gold["d"]})
    assert encoded.id == "1/d"

    with pytest.raises(InputError, match=r"e\.a2: the gold side has no document e"):
        list(read_predictions(save(folder, {"e.a2": ""}), gold))
    with pytest.raises(InputError, match=r"d\.a2:1: T1 is the id of another"):
        list(read_predictions(save(folder, {"d.a2": "T1\tBinding 12 16\tbind"}), gold))


def test_jsonl_plain_and_gzipped(tmp_path):
    content = '\ufeff{"text": "α"}\r\n\r\n{"id": 7, "text": "b", "entities": []}'.encode()
    save(tmp_path, {"a.jsonl": content, "a.jsonl.gz": gzip.compress(content)})
    for path in tmp_path.iterdir():
        found = [(d.id, d.text, d.raw) for d in read_annotated(path)]
        assert found == [(None, "α", True), ("7", "b", False)]


def test_jsonl_faults_by_line(tmp_path):
    content = b'{"text": "a"}\n{"text": \n{"id": "x"}\n"\xe9"\n{"text": "\\ud83d"}\n'
    save(tmp_path, {"a.jsonl": content, "cut.jsonl.gz": gzip.compress(content)[:20]})
    causes = [
        "2: this is not JSON",
        '3: Document x: "text"',
        "4: this is not UTF-8",
        "5: character",
    ]
    for fault, cause in zip(check_annotated(tmp_path / "a.jsonl"), causes, strict=True):
        assert f"a.jsonl:{cause}" in str(fault)
    with pytest.raises(InputError, match="not a complete gzip file"):
        list(read_annotated(tmp_path / "cut.jsonl.gz"))
