"""Finds the scripts for `evaluate.load`."""

from pathlib import Path

from ..text.errors import InputError

_SCRIPTS = Path(__file__).parent / "scripts"


def metric_path(name: str) -> str:
    """What to give `evaluate.load` for one of this package's metrics, such as "event_f1"."""
    scripts = {path.stem: path for path in sorted(_SCRIPTS.glob("[a-z]*.py"))}
    if name not in scripts:
        raise InputError(f"There is no metric {name!r}; choose from {', '.join(scripts)}.")
    return str(scripts[name])
