"""Copies the code that a model needs into its folder, flat, as transformers wants remote code.

`text/document.py` becomes `text_document.py`, and relative imports are rewritten to match. Code
that is already flat passes through unchanged, so a model loaded from such a folder saves it again.
"""

import re
from pathlib import Path
from typing import Any

_IS_FLAT = Path(__file__).stem != "export"
_ROOT = Path(__file__).parents[0 if _IS_FLAT else 1]
_ROOT_MODULE = __name__.rsplit(".", 1 if _IS_FLAT else 2)[0]
_RELATIVE_IMPORT = re.compile(r"^(\s*from )(\.+)([\w.]+)( import )", re.MULTILINE)


def export_code(model_class: Any, folder: Path) -> dict[str, Any]:
    """Write the modules, and return the config entries that point to them.

    All classes are reached through one entry module. transformers would otherwise load a separate
    copy of the code for each.
    """
    classes = {
        "AutoConfig": model_class.config_class,
        "AutoModel": model_class,
        "AutoProcessor": model_class.processor_class,
    }
    pipeline_module, pipeline_name = model_class.pipeline_class
    modules = {c.__name__: c.__module__.removeprefix(f"{_ROOT_MODULE}.") for c in classes.values()}
    modules[pipeline_name] = _flat(pipeline_module) if _IS_FLAT else pipeline_module

    sources: dict[str, str] = {}
    for module in modules.values():
        _gather(module, sources)
    entry = f"modeling_{model_class.config_class.model_type}"
    sources[entry] = "".join(f"from .{_flat(m)} import {name}\n" for name, m in modules.items())
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source, encoding="utf-8")
    pipeline = {"impl": f"{entry}.{pipeline_name}", "pt": ["AutoModel"], "type": "text"}
    return {
        "auto_map": {auto: f"{entry}.{c.__name__}" for auto, c in classes.items()},
        "custom_pipelines": {model_class.pipeline_task: pipeline},
    }


def _flat(module: str) -> str:
    return module.replace(".", "_")


def _gather(module: str, sources: dict[str, str]) -> None:
    """Add `module` and all that it imports to `sources`, by flat name."""
    if _flat(module) in sources:
        return
    parts = module.split(".")
    sources[_flat(module)] = ""

    def rewrite(match: re.Match[str]) -> str:
        target = ".".join([*parts[: -len(match[2])], match[3]])
        _gather(target, sources)
        return f"{match[1]}.{_flat(target)}{match[4]}"

    source = _ROOT.joinpath(*parts).with_suffix(".py").read_text(encoding="utf-8")
    sources[_flat(module)] = _RELATIVE_IMPORT.sub(rewrite, source)
