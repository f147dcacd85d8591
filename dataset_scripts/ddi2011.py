"""DDIExtraction 2011: interactions between drugs."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from hf_bioevents.corpora.builder import About, CorpusBuilder, Splits
from hf_bioevents.corpora.pair_xml import REMARK, read_pair_xml
from hf_bioevents.corpora.source import Source, is_hidden
from hf_bioevents.formats.strict import File

HOME = "https://github.com/isegura/DDICorpus"


class Ddi2011(CorpusBuilder):
    about = About(
        title="DDIExtraction 2011",
        description="Texts from DrugBank, with drugs and their interactions.",
        makers="Segura-Bedmar et al. (2011)",
        licence="CC BY-NC 4.0",
        licence_id="cc-by-nc-4.0",
        homepage=HOME,
        remarks=(
            REMARK,
            "The original's `train` folder also holds the 144 test documents, under other ids. "
            "They are left out of `train` here.",
        ),
    )
    urls = (f"{HOME}/raw/master/DDI2011.zip",)
    sizes: ClassVar = {"train": 435, "test": 144}

    def read_splits(self, source: Source) -> Splits:
        gold = source.file("gold annotations test.txt")
        answers, test = set(_answers(File(gold.name, gold))), _files(source.folder("test"))
        train = [path for name, path in _files(source.folder("train")).items() if name not in test]
        return {
            "train": [found for path in train for found in read_pair_xml(path, "drug", "DDI")],
            "test": [
                found
                for path in test.values()
                for found in read_pair_xml(path, "drug", "DDI", answers)
            ],
        }


def _files(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted(folder.glob("*.xml")) if not is_hidden(path.name)}


def _answers(file: File) -> Iterator[tuple[str, str]]:
    for line, (one, other, answer) in file.columns(3):
        if answer not in ("0", "1"):
            raise file.fault(line, f"the answer {answer!r:.20} is not 0 or 1; fetch it again.")
        if answer == "1":
            yield one, other
