"""Installs `dataset_scripts/` and `recipes/` inside the package, so that both resolve by name."""

from setuptools import find_packages, setup

BESIDE = {"hf_bioevents.dataset_scripts": "dataset_scripts", "hf_bioevents.recipes": "recipes"}

setup(
    packages=[*find_packages(include=["hf_bioevents", "hf_bioevents.*"]), *BESIDE],
    package_dir={"hf_bioevents": "hf_bioevents", **BESIDE},
    package_data={
        "": ["*.yaml", "*.jinja", "*.css", "*.js", "py.typed", "templates/*"],
        "hf_bioevents": ["pretrained/*"],
    },
    include_package_data=False,
)
