"""Pushes a built corpus to the Hub."""

from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import httpx

from ..text.errors import InputError
from .folder import built_name, data_files


def push_corpus(folder: str | Path, repo_id: str, private: bool | None = None) -> str:
    """Upload the card and its data files, in place of an earlier push's. Returns the address."""
    folder = Path(folder)
    if not (name := built_name(folder)):
        raise InputError(f"{folder} is not a built corpus; make one with: bioevents data NAME")
    try:
        api = HfApi()
        repo = api.create_repo(repo_id, repo_type="dataset", private=private, exist_ok=True)
        api.upload_folder(
            repo_id=repo.repo_id,
            repo_type="dataset",
            folder_path=folder,
            allow_patterns=["README.md", *data_files(folder)],
            delete_patterns=[
                f"{part}/*-{'[0-9a-f]' * 16}.parquet" for part in ("data", "bigbio_kb")
            ],
            commit_message=f"Upload {name}",
        )
    except (OSError, HFValidationError, httpx.HTTPError) as error:
        raise InputError(
            f"{folder} is built, but was not pushed to {repo_id} ({' '.join(str(error).split())}); "
            "check the id and the connection, and log in with: hf auth login"
        ) from None
    return str(repo)
