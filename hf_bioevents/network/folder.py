"""Writes a network's four files."""

from pathlib import Path

from .graph import Network
from .report import write_report
from .tables import write_edges, write_evidence, write_graphml

WRITERS = {
    "evidence.csv": write_evidence,
    "edges.csv": write_edges,
    "network.graphml": write_graphml,
    "report.html": write_report,
}


def write_network(network: Network, folder: str | Path) -> None:
    """Earlier files of these names are replaced, once all four new ones are complete."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    drafts = {name: folder / f"{name}.partial" for name in WRITERS}
    try:
        for name, write in WRITERS.items():
            write(network, drafts[name])
        for name, draft in drafts.items():
            draft.replace(folder / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
