import evaluate
import pytest

from hf_bioevents import InputError, from_dict, load_corpus, metric_path
from hf_bioevents.formats.annotated import read_annotated

TEXT = "Ras, not Rasip1, binds Ras."


def read(tmp_path, content, name="rows.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_annotated(tmp_path / name))


def answers(document):
    return {
        query.event_type: [s.start for s in document.subjects if s.event_type == query.event_type]
        for query in document.queries
    }


@pytest.mark.parametrize(
    "content",
    [
        f'text,type,subject\n"{TEXT}",Binding,Ras\n"{TEXT}",Death,\n',
        f"\ufeffMine\r\n\r\nSubject;Event Type;Text\r\nRas ;Binding;{TEXT}\r\nNaN;Death;{TEXT}\r\n",
        f"文本\t事件类型\t事件主体\n{TEXT}\tBinding\tRas\n\t\t\n{TEXT}\tDeath\tN/A\n{TEXT}\tBinding\tRas",
    ],
    ids=["clean", "spreadsheet", "chinese"],
)
def test_rows_with_one_text_make_one_document(tmp_path, content):
    (document,) = read(tmp_path, content)
    assert (document.id, document.text) == ("rows-1", TEXT)
    assert answers(document) == {"Binding": [0, 23], "Death": []}


def test_ids_triggers_and_a_name_that_looks_missing(tmp_path):
    rows = "id,text,type,subject,trigger\n7,NA binds.,Binding,NA,binds\n7,DNA binds.,Binding,NA,\n"
    first, second = read(tmp_path, rows)
    assert (first.id, answers(first)) == ("7", {"Binding": [0]})
    assert [(trigger.start, trigger.end) for trigger in first.queries[0].triggers] == [(3, 8)]
    assert (second.id, answers(second)) == ("7-2", {"Binding": []})


def test_a_subject_that_is_not_in_its_text_is_not_taken_for_none(tmp_path):
    with pytest.warns(UserWarning, match=r"rows.csv:2: the subject 'Myc' is not in its text"):
        (document,) = read(tmp_path, "text,type,subject\nRas dies,Binding,Myc\nRas dies,Death,Ras")
    assert answers(document) == {"Death": [0]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,type\nRas dies,Death\n", 'rows.csv:1: no column is headed "subject"'),
        ("Ras dies,Death,Ras\n", "no column is headed"),
        ("text,type,subject\nRas dies,,Ras\n", "rows.csv:2: the row has no type"),
        ("text,type,subject\nA,Death,A\nB,death.,B\n", "rows.csv:3: the type 'death.' is 'Death'"),
        ("text,type,subject\nRas, alas, dies,Death,Ras\n", "rows.csv:2: the row has more cells"),
        ("text,type,subject\n甲停业,停业,甲\n".encode("gbk"), "rows.csv:2: this is not UTF-8"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


@pytest.mark.filterwarnings("ignore:.*the published ccks2019 has")
@pytest.mark.parametrize("delimiter", ",;\t")
def test_ccks_is_split_by_text_from_the_users_file(tmp_path, delimiter):
    rows = [f'"{n}","甲{n % 20}号停业","类{n // 20}","甲"\n' for n in range(40)]
    (tmp_path / "mine.csv").write_text("".join(rows).replace(",", delimiter), encoding="utf-8")
    corpus = load_corpus("ccks2019", tmp_path / "mine.csv")
    assert corpus.num_rows == {"train": 16, "validation": 2, "test": 2}
    assert all(len(row["subjects"]) == 2 for split in corpus.values() for row in split)
    with pytest.raises(InputError, match="--source"):
        load_corpus("ccks2019")


def test_the_real_ccks(data_folder):
    with pytest.warns(UserWarning, match="Such rows are left out: 4"):
        corpus = load_corpus("ccks2019", data_folder / "corpora/ccks2019.tar.xz")
    texts = [text for split in corpus.values() for text in split["text"]]
    assert len(set(texts)) == len(texts) == 15_824
    assert max(map(len, texts)) == 4672
    rows = list(corpus["test"])
    assert any(query["event_type"] == "其他" for row in rows for query in row["queries"])
    assert all(subject["event_type"] != "其他" for row in rows for subject in row["subjects"])


def test_the_real_mlee_subjects(data_folder, mlee):
    corpus = load_corpus("mlee-subjects", data_folder / "corpora/MLEE-1.0.2-rev1.tar.gz")
    for split, pairs in {"train": 660, "validation": 195, "test": 419}.items():
        documents = [from_dict(row) for row in corpus[split]]
        assert sum(bool(found) for d in documents for found in answers(d).values()) == pairs
        for document, source in zip(documents, mlee[split], strict=True):
            present = {query.event_type for query in document.queries if query.triggers}
            assert present == {event.type for event in source.events}
            assert len(document.queries) == len(present) + 1


def test_the_metric_counts_strings_and_any_subject_of_a_type_that_has_none():
    def row(*subjects):
        marked = [{"event_type": t, "start": at, "end": at + 1} for t, at in subjects]
        return {"text": "甲乙甲丙", "subjects": marked}

    scores = evaluate.load(metric_path("subject_f1")).compute(
        references=[row(("停业", 0), ("停业", 2), ("停业", 1)), row()],
        predictions=[row(("停业", 2), ("违规", 1)), row(("其他", 3))],
    )
    assert (scores["gold"], scores["predicted"], scores["matched_gold"]) == (2, 3, 1)
    assert scores["f1"] == pytest.approx(0.4)
    assert scores["by_type"]["停业"]["precision"] == 1
