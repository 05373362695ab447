"""Hashes by which a job knows that its input and its model are the ones that it began with."""

import hashlib
import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from genie.documents.reading import file_hash
from genie.errors import DataError

_MODEL_FILES = (".safetensors", ".json", ".model")


def digest(parts: Iterable[object]) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(ascii(part).encode())
    return hashed.hexdigest()[:24]


def of_files(files: Iterable[Path]) -> str:
    return digest((str(file), _content(file)) for file in files)


def of_model(name: str | None) -> str:
    """By content, so a copy is the same model. Call it after loading, which fills the cache."""
    from huggingface_hub import try_to_load_from_cache

    from genie.models.loading import DEFAULT, PACKAGED
    from genie.models.manifest import MANIFEST

    contents: list[object]
    if not name or (not Path(name).is_dir() and (PACKAGED / name).is_dir()):
        name = str(PACKAGED / (name or DEFAULT))
    if (Path(name) / MANIFEST).is_file():  # it holds the checksums that loading has verified
        contents = [file_hash(Path(name) / MANIFEST)]
    elif Path(name).is_dir():
        files = [file for file in sorted(Path(name).iterdir()) if file.suffix in _MODEL_FILES]
        contents = [(file.name, _content(file)) for file in files]
    else:  # the cache names a model's folder after its commit
        cached = (try_to_load_from_cache(name, file) for file in (MANIFEST, "config.json"))
        contents = [name, *(Path(file).parent.name for file in cached if isinstance(file, str))]
    return digest([version("genie-ie"), *contents])


def _content(file: Path) -> str | None:
    try:
        return file_hash(file) if os.path.isfile(file) else None  # noqa: PTH113 - never raises
    except DataError:  # its row will say why
        return None
