import pytest

from hf_bioevents.text.abbreviations import find_abbreviations
from hf_bioevents.text.names import normalize_name


@pytest.mark.parametrize(
    "spellings",
    [
        ["NF-κB", "NF kappa B", "nf‑KappaB", "NFκB"],
        ["TGF-β1", "TGF-ß1", "TGF beta-1", "TGF- beta 1", "TGF–Β1"],
        ["IL-2", "il2", "IL\u00a02", "ＩＬ－２", " IL - 2 "],
        ["µ-calpain", "mu calpain"],
        ["IFN-λ", "IFN lambda"],
    ],
)
def test_spellings_of_a_name_share_a_key(spellings):
    assert len(set(map(normalize_name, spellings))) == 1


@pytest.mark.parametrize(
    "names",
    [["IL-12", "IL-1-2"], ["CD34+ cells", "CD34- cells", "CD34 cells"], ["IL-1α", "IL-1β", "IL-1"]],
)
def test_different_names_keep_apart(names):
    assert len(set(map(normalize_name, names))) == len(names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We gave nitric oxide (NO) and heat shock protein 90 (Hsp90).",
            ["NO=nitric oxide", "Hsp90=heat shock protein 90"],
        ),
        ("The TNF (tumor necrosis factor) level", ["TNF=tumor necrosis factor"]),
        ("😀 in endothelial cells (ECs; n = 3)", ["ECs=endothelial cells"]),
        ("grape seed extract [GSE]", ["GSE=grape seed extract"]),
        ("anti-epidermal growth factor (EGF, 5 ng)", ["EGF=epidermal growth factor"]),
        ("It was not new. Oxide (NO) fell", []),
        ("It rose (p < 0.05) in 2001 (12) (see Fig. 2)", []),
        ("cells (cultured extremely lightly less so)", []),
        ("(NO) ((( ) poly(A)", []),
    ],
)
def test_abbreviations(text, expected):
    found = list(find_abbreviations(text))
    assert [f"{item.short}={item.long}" for item in found] == expected
    for item in found:
        assert (text[slice(*item.short_span)], text[slice(*item.long_span)]) == (
            item.short,
            item.long,
        )
