"""MLEE: events from the molecule to the organism."""

from typing import ClassVar

from hf_bioevents.corpora.builder import About, StandoffBuilder


class Mlee(StandoffBuilder):
    about = About(
        title="MLEE: Multi-Level Event Extraction",
        description="PubMed abstracts on angiogenesis, with entities and nested events at every "
        "level from the molecule to the organism.",
        makers="Sampo Pyysalo, Tomoko Ohta, Makoto Miwa, Han-Cheol Cho, Jun'ichi Tsujii and Sophia "
        'Ananiadou (2012), "Event extraction across multiple levels of biological organization", '
        "Bioinformatics 28(18):i575-i581",
        licence="CC BY-NC-SA 3.0 for the annotations, and PubMed's terms for the abstracts",
        licence_id="cc-by-nc-sa-3.0",
        homepage="http://www.nactem.ac.uk/MLEE/",
        remarks=(
            "Published test scores train on `train` and `validation` together.",
            "CG13 contains most of these abstracts, some in other splits. Exclude by PMID when you "
            "mix the two.",
        ),
    )
    urls = ("https://www.nactem.ac.uk/MLEE/MLEE-1.0.2-rev1.tar.gz",)
    folders: ClassVar = {
        "train": "standoff/development/train",
        "validation": "standoff/development/test",
        "test": "standoff/test/test",
    }
    sizes: ClassVar = {"train": 131, "validation": 44, "test": 87}
