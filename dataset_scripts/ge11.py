"""GE11: the GENIA event task of the BioNLP Shared Task 2011."""

from typing import ClassVar

from hf_bioevents.corpora.builder import About, StandoffBuilder


class Ge11(StandoffBuilder):
    about = About(
        title="GE11: BioNLP Shared Task 2011, GENIA events",
        description="PubMed abstracts and sections of PMC articles, with proteins and the nested "
        "molecular events that they take part in.",
        makers="the organisers of the BioNLP Shared Task 2011",
        licence="the shared task's own terms, for non-profit research only; public use by a "
        "commercial or non-academic organisation needs the organisers' permission, and the texts "
        "keep the terms of PubMed and of each article",
        licence_id="other",
        homepage="https://sites.google.com/site/bionlpst/",
        remarks=(
            "`test` has given entities only: its events are not public.",
            "Mentions of type `Entity` are to be predicted, and have `given: false`.",
        ),
    )
    urls = ("https://github.com/openbiocorpora/bionlp-st-2011-ge/archive/master.tar.gz",)
    sizes: ClassVar = {"train": 908, "validation": 259, "test": 347}
