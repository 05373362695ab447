"""A model's files: from its folder, from the cache, or else from the Hugging Face Hub.

The cache is read directly, so no request leaves the machine once a model is there.
"""

import errno
import sys
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError

from genie.errors import ModelError

# A download of more bytes than this is announced.
LARGE = 50_000_000


def find(name: str, *files: str, revision: str | None = None) -> Path:
    """The first of these files that the model has."""
    if found := find_any(name, *files, revision=revision):
        return found
    raise ModelError(f"{name}: this checkpoint cannot be loaded. It has no {' or '.join(files)}.")


def find_any(name: str, *files: str, revision: str | None = None) -> Path | None:
    if Path(name).is_dir():
        return next(filter(Path.is_file, (Path(name, file) for file in files)), None)
    try:
        known = {file: try_to_load_from_cache(name, file, revision=revision) for file in files}
    except ValueError:
        raise ModelError(f'"{name}" is neither a folder nor the name of a model.') from None
    if cached := [path for path in known.values() if isinstance(path, str)]:
        return Path(cached[0])
    # The cache also remembers the files that a model lacks.
    downloads = (_download(name, file, revision) for file in files if known[file] is None)
    return next(filter(None, downloads), None)


def _download(name: str, file: str, revision: str | None) -> Path | None:
    try:
        size = hf_hub_download(name, file, revision=revision, dry_run=True).file_size or 0
        if size > LARGE:
            place = constants.HF_HUB_CACHE
            print(f"Downloading {name} ({size / 1e9:.1f} GB) to {place}, once.", file=sys.stderr)
        return Path(hf_hub_download(name, file, revision=revision))
    except RemoteEntryNotFoundError:
        return None
    except Exception as error:  # each of the client's transports has errors of its own
        raise ModelError(f'cannot get the model "{name}": {_cause(error)}') from error


def _cause(error: Exception) -> str:
    code, place = getattr(error, "errno", None), constants.HF_HUB_CACHE
    if code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "No space left" in str(error):
        return f"the disk that holds {place} is full. Free some space, or set HF_HOME."
    if code in (errno.EACCES, errno.EROFS):
        return f"{place} cannot be written to. Set HF_HOME to a folder of your own."
    if isinstance(error, RepositoryNotFoundError):
        return "it is not a folder, and huggingface.co has no such public model. Check the name."
    return (
        "it is not a folder, it is not in the cache, and huggingface.co is out of reach or the "
        f"download broke off ({type(error).__name__}). Check the name, the connection and any "
        "proxy, and try again; or copy the model here and give its folder."
    )
