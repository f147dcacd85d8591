import gzip
import json
import tracemalloc

import pytest
from lxml import etree

from hf_bioevents.formats.inputs import find_inputs, read_input
from hf_bioevents.text.document import Document, Fragment, Link
from hf_bioevents.text.errors import InputError

TITLE, ABSTRACT = "TNF-α and VEGF.", "AIM: VEGF acts. RESULTS: It induces growth."
PAPERS = [("11", f"{TITLE}\n{ABSTRACT}"), ("22", "No abstract.")]


def article(pmid, inner="<ArticleTitle>T.</ArticleTitle>"):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>{inner}</Article>"
        "</MedlineCitation></PubmedArticle>\n"
    )


def pubmed(*articles, doctype=""):
    opening = f'<?xml version="1.0"?>{doctype}\n<PubmedArticleSet>\n'
    return f"{opening}{''.join(articles)}</PubmedArticleSet>\n"


def bioc_document(id_, *passages):
    return {"id": id_, "passages": [{"offset": at, "text": text} for at, text in passages]}


BIOC = [bioc_document("11", (0, TITLE), (16, ABSTRACT)), bioc_document("22", (0, "No abstract."))]
SAMPLES = {
    "pubmed.xml": pubmed(
        article(
            11,
            "<ArticleTitle>TNF-<i>&#945;</i> and\n  <b>VEGF</b>.</ArticleTitle><Abstract>"
            '<AbstractText Label="AIM">VE<sub>GF</sub> acts.</AbstractText>'
            '<AbstractText Label="RESULTS">It induces growth.</AbstractText>'
            "<CopyrightInformation>Ours.</CopyrightInformation></Abstract>",
        ),
        f"<!-- {article(99)} -->",
        "<PubmedBookArticle><BookDocument><PMID>22</PMID><Book><BookTitle>No abstract."
        "</BookTitle></Book></BookDocument></PubmedBookArticle>",
    ),
    "medline.nbib": (
        f"\nPMID- 11\nTI  - {TITLE}\nAB  - AIM: VEGF acts. RESULTS: It \n      induces growth.\n"
        "AU  - Doe J\n\nPMID- 22\nBTI - No abstract.\n"
    ),
    "a.pubtator": f"11|t|{TITLE}\n11|a|{ABSTRACT}\n\n22|t|No abstract.\n22|a|\n",
    "bioc.xml": (
        "<collection><source>s</source><document><id>11</id>"
        f"<passage><offset>0</offset><text>{TITLE}</text></passage>"
        f"<passage><offset>16</offset><text>{ABSTRACT}</text></passage></document><document>"
        "<id>22</id><passage><offset>0</offset><sentence><offset>0</offset>"
        "<text>No abstract.</text></sentence></passage></document></collection>"
    ),
    "bioc.json": json.dumps({"source": "s", "documents": BIOC, "version": 1.0}, indent=1),
    "collections.json": json.dumps([{"documents": [document]} for document in BIOC]),
    "pubtator3.json": json.dumps({"PubTator3": BIOC}),
    "list.json": json.dumps([{"id": id_, "text": text} for id_, text in PAPERS]),
    "a.jsonl": (
        json.dumps({"pmid": 11, "title": TITLE, "abstract": ABSTRACT})
        + '\n\n{"id": "22", "text": "No abstract.", "events": "ignored"}\n'
    ),
    "a.csv": f'PMID,Title,Abstract\n11,{TITLE},"{ABSTRACT}"\n22,No abstract.,\n',
    "a.tsv": f"TI\tAB\tPM\n{TITLE}\t{ABSTRACT}\t11\nNo abstract.\tNA\t22\n",
}


def records(path, entities=False):
    files = find_inputs([path], path.parent, None)
    return [record for file in files for record, _ in read_input(file, entities)]


@pytest.fixture
def read(tmp_path):
    def read(name, content, entities=False):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return records(tmp_path / name, entities)

    return read


def pairs(found):
    return [(item.id, item.text) if isinstance(item, Document) else item for item in found]


def ids(found):
    return [item.id if isinstance(item, Document) else None for item in found]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_papers_however_it_is_saved(read, name):
    content = SAMPLES[name]
    assert pairs(read(name, content)) == PAPERS
    assert pairs(read("export.txt", content)) == PAPERS
    assert pairs(read(f"{name}.gz", gzip.compress(content.encode()))) == PAPERS
    assert pairs(read(name, "\ufeff" + content.replace("\n", "\r\n"))) == PAPERS
    assert pairs(read(name, f"{content}\n{content}")) == PAPERS * 2


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("pubmed1.xml", 2),
        ("pubmed4.xml", 1),
        ("pubmed6.xml", 1),
        ("pubmed_result2.txt", 4),
        ("tmvar.pubtator", 12),
        ("1471-2180-11-174.nxml", 1),
    ],
)
def test_real_files_give_all_their_records_and_text(data_folder, name, count):
    path = data_folder / "inputs" / name
    found = records(path, entities=True)
    assert len(found) == count
    assert all(document.id.isdecimal() for document in found)
    lines = path.read_text(encoding="utf-8").splitlines()
    if name.endswith("xml"):
        wanted = "//ArticleTitle|//AbstractText|//abstract//p|//body//p[not(.//p)]|//body//tr"
        parts = [element.xpath("string()") for element in etree.parse(path).xpath(wanted)]
    elif name.endswith("txt"):
        tags, parts = "", []
        for line in lines:
            tags = line[:4].strip() or tags
            parts += [line[6:]] if tags in ("TI", "AB") else []
    else:
        parts = [line.split("|", 2)[2] for line in lines if "\t" not in line and line]
        assert sum(len(document.entities) for document in found) == sum("\t" in x for x in lines)
    whole = "".join("".join(document.text.split()) for document in found)
    assert parts
    assert [part for part in parts if "".join(part.split()) not in whole] == []


def test_full_text_keeps_captions_tables_and_formulas_but_not_references(read):
    content = """<pmc-articleset xmlns:mml="http://www.w3.org/1998/Math/MathML"><article><front>
      <article-meta><article-id pub-id-type="pmc">7</article-id>
      <title-group><article-title>A <italic>title</italic></article-title></title-group>
      <abstract><p>In short.</p></abstract></article-meta></front><body><sec><title>Results</title>
      <p>Ca<sup>2+</sup> rose<fig><caption><p>A figure.</p></caption></fig> with <alternatives>
      <tex-math>\\beta</tex-math><mml:math> <mml:mi>β</mml:mi> </mml:math></alternatives>.</p>
      <table-wrap><table><tr><td>p53</td><td>up</td></tr></table></table-wrap></sec></body>
      <back><ref-list><ref><article-title>Cited</article-title></ref></ref-list></back></article>
      <article><body><p>Second.</p></body></article></pmc-articleset>"""
    blocks = ["A title", "In short.", "Results", "Ca2+ rose", "A figure.", "with β.", "p53 up"]
    assert pairs(read("pmc.xml", content)) == [("PMC7", "\n\n".join(blocks)), ("pmc-2", "Second.")]


def test_xml_loads_no_dtd_and_no_external_entity(read, tmp_path):
    (tmp_path / "broken.dtd").write_text("<!ELEMENT this would fail")
    (tmp_path / "other.txt").write_text("another file")
    doctype = (
        f'<!DOCTYPE PubmedArticleSet SYSTEM "{tmp_path}/broken.dtd" '
        f'[<!ENTITY other SYSTEM "{tmp_path}/other.txt">]>'
    )
    articles = [article(1, f"<ArticleTitle>&{x};</ArticleTitle>") for x in ("other", "alpha")]
    fault, document = read("a.xml", pubmed(*articles, doctype=doctype))
    assert "a.xml:3: the XML entity &other; is not expanded" in str(fault)
    assert document.text == "α"


def test_pubtator_entities_keep_their_database_ids(read):
    content = (
        "1|t|VEGF in cancer. \n1|a|Mice.\n1\t0\t4\tVEGF\tGene\t7422;7423\n"
        "1\t8\t14\tcancer\tDisease\tMESH:D009369\n1\t16\t20\tMice\tSpecies\t-\n"
        "1\tAssociation\t7422\tD009369\n"
    )
    [document] = read("a.pubtator", content, entities=True)
    assert [(entity.text, entity.links) for entity in document.entities] == [
        ("VEGF", (Link("NCBIGene", "7422"), Link("NCBIGene", "7423"))),
        ("cancer", (Link("MESH", "D009369"),)),
        ("Mice", ()),
    ]
    assert read("a.pubtator", content)[0].raw


@pytest.mark.parametrize("offset", [10, 11], ids=["characters", "bytes"])
def test_bioc_entities_keep_their_place_and_ids(read, offset):
    content = f"""<collection><document><id>1</id><passage><offset>0</offset><text>{TITLE}</text>
      <annotation><infon key="type">Gene</infon><infon key="identifier">7422</infon>
      <location offset="{offset}" length="4"/><text>VEGF</text></annotation></passage>
      <passage><offset>20</offset><text>B and T cells</text><annotation><text>B cells</text>
      <location offset="20" length="1"/><location offset="28" length="5"/></annotation>
      </passage></document></collection>"""
    gene, cells = read("a.xml", content, entities=True)[0].entities
    assert (gene.start, gene.text, gene.links) == (10, "VEGF", (Link("NCBIGene", "7422"),))
    assert cells.fragments == (Fragment(20, 21), Fragment(28, 33))


@pytest.mark.parametrize(
    "content",
    [
        'sep=;\nMy search\n\n"PubMed ID";" TITLE ";Abstract;;\n1.234.567;A, b;"C\nd";;\n;;;;\n',
        ',pmid,title,abstract\n0,1234567.0,"A, b","C\r\nd"\n',
        'PMID, Title, Abstract\n1.234567E+06, "A, b", "C\nd"\n',
        'Abstract\tTitle\tPMID\r"C\rd"\tA, b\t"1,234,567"\r',
    ],
)
def test_a_table_from_a_spreadsheet_reads_like_a_clean_one(read, content):
    assert pairs(read("a.csv", content)) == [("1234567", "A, b\nC\nd")]


def test_tables_with_bare_quotes_long_cells_or_one_column(read):
    assert pairs(read("a.tsv", 'id\ttext\nx\t"Fast" growth\n')) == [("x", '"Fast" growth')]
    long = "word, " * 40_000 + "end"
    assert pairs(read("a.csv", f"abstract\n{long}\n")) == [("a-1", long)]
    with pytest.warns(UserWarning, match="only the titles"):
        assert pairs(read("a.csv", "PMID,Title,Summary\n1,T,S\n")) == [("1", "T")]


def three_rows(middle):
    return f"pmid,title,abstract\n1,a,b\n{middle}\n3,a,b\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", pubmed(article(1), article(2, "a & b"), article(3)), "a.xml:4: the XML is brok"),
        ("a.xml", pubmed(article(1), article(""), article(3)), "a.xml:4: the record has no <PMID>"),
        ("a.xml", pubmed(article(1), article(2, "é"), article(3)).encode("cp1252"), "UTF-8"),
        ("a.txt", "PMID- 1\n\nPMID- 2\nAB  - a\nb\nPMID- 3\n", "a.txt:5: expected a field"),
        ("a.txt", "PMID- 1\n\nTI  - a\n\nPMID- 3\n", "a.txt:3: a record must begin"),
        ("a.txt", "1|t|a\n2|t|ab\n2\t0\t1\tb\tGene\n3|t|a\n", "a.txt:3: offsets 0 to 1 hold 'a'"),
        ("a.jsonl", '{"id":1,"text":""}\n{"id":\n{"id":3,"text":""}', "a.jsonl:2: not JSON"),
        ("a.json", '[{"id":1,"text":""},\n{},\n{"id":3,"text":""}]', "a.json:2: Document a-2"),
        ("a.json", json.dumps([bioc_document(1), {"passages": 5}, bioc_document(3)]), "BioC"),
        ("a.csv", three_rows('2,"a,b'), "a.csv:3: a quotation mark is unpaired"),
        ("a.csv", three_rows("2,a,b,c"), "a.csv:3: the row has more cells"),
        ("a.csv", three_rows("2.21E+07,a,b"), "a.csv:3: the PMID 2.21E+07 has lost digits"),
        ("a.csv", three_rows("2,a,#NAME?"), "a.csv:3: a spreadsheet replaced"),
        ("a.csv", three_rows("2,café,b").encode("cp1252"), "after 'caf': this is not UTF-8"),
    ],
)
def test_a_bad_record_spoils_no_other(read, name, content, message):
    found = read(name, content, entities=True)
    assert ids(found) == ["1", None, "3"]
    assert message in str(found[1])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", SAMPLES["pubmed.xml"].removesuffix("</PubmedArticleSet>\n"), "cut short"),
        ("a.json", SAMPLES["bioc.json"][:-40], "cut short"),
        ("a.xml.gz", gzip.compress(SAMPLES["pubmed.xml"].encode())[:-20], "cut short"),
        ("a.xml", "<html><body>Too many requests</body></html>", "not PubMed, PMC or BioC"),
        ("a.csv", "a,b\n1,2\n", "no column is headed"),
        ("a.csv", "title,Title\n1,2\n", "two columns"),
        ("a.csv", "title\nx\n".encode("utf-16"), "not UTF-8"),
        ("a.xlsx", b"PK\x03\x04", "save it as CSV"),
        ("a.pdf", "%PDF-1.7", "PDF"),
    ],
)
def test_a_broken_or_foreign_file_is_named_with_its_cause(read, name, content, message):
    fault = read(name, content)[-1]
    assert isinstance(fault, InputError)
    assert name in str(fault) and message in str(fault)


@pytest.mark.parametrize(
    "text",
    ["", "a\r\n\r\n\tβ 🧬\r\n", "Title, abstract, and more.\nWe read.", "<5% grew.", "[1] Cells."],
)
def test_plain_text_stays_exactly_as_it_is(read, text):
    assert pairs(read("paper.v2.txt", text)) == [("paper.v2", text)]


@pytest.mark.parametrize("name", ["a.xml", "a.json"])
def test_one_long_line_of_records_is_streamed(tmp_path, name):
    text = "word " * 400
    if name == "a.xml":
        content = pubmed(article(1, f"<ArticleTitle>{text}</ArticleTitle>").strip() * 2000)
    else:
        content = json.dumps({"documents": [bioc_document("1", (0, text))] * 2000})
    (tmp_path / name).write_text(content)
    [file] = find_inputs([tmp_path / name], tmp_path, None)
    tracemalloc.start()
    try:
        count = sum(record.text.strip() == text.strip() for record, _ in read_input(file))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 2000
    assert peak < len(content) / 3


def test_folders_are_read_to_any_depth_and_standoff_gives_its_entities(tmp_path):
    files = {
        "a/doc.txt": "VEGF acts.",
        "a/doc.ann": "T1\tProtein 0 4\tVEGF\n",
        "a/annotation.conf": "[entities]",
        "b/doc.txt": "Another.",
        "b/export.csv": SAMPLES["a.csv"],
        "b/figure.png": "",
        ".hidden/doc.txt": "Hidden.",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.warns(UserWarning, match="passed over 1 of its files, such as b.figure.png"):
        found = records(tmp_path, entities=True)
    assert ids(found) == ["a/doc", "b/doc", "11", "22"]
    assert [entity.text for entity in found[0].entities] == ["VEGF"]
    named = find_inputs([tmp_path / "a/doc.ann", tmp_path / "a/doc.txt"], tmp_path, None)
    assert [file.path for file in named] == [tmp_path / "a/doc.txt"]
