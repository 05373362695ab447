"""A model on disk: a manifest, safetensors weights, a tokenizer and a model card."""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pydantic
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from genie.errors import ModelError
from genie.models.protocol import Model
from genie.models.registry import Architecture, build
from genie.schema import FieldSpec

FORMAT_VERSION = 1
MANIFEST, WEIGHTS, TOKENIZER, CARD = (
    "genie.json",
    "model.safetensors",
    "tokenizer.json",
    "README.md",
)


@dataclass(frozen=True)
class Trained:
    """A model with what it was trained for.

    fixed: it answers only its own fields.
    trained_on: the fingerprints of the texts that it learnt from.
    """

    architecture: Architecture
    model: Model
    specs: Sequence[FieldSpec] = ()
    fixed: bool = False
    trained_on: frozenset[str] = frozenset()


class Manifest(pydantic.BaseModel, extra="forbid"):
    format_version: Literal[1]
    architecture: Architecture
    settings: dict[str, Any]
    fields: list[FieldSpec]
    fixed: bool
    checksums: dict[str, int]
    trained_on: list[str]


def save(trained: Trained, folder: Path, card: str) -> None:
    """Write the folder whole or not at all. A folder that holds anything is never replaced."""
    folder = folder.resolve()
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
    try:
        draft = scratch / "model"
        draft.mkdir()
        weights = trained.model.network.state_dict()
        save_file({name: weight.contiguous() for name, weight in weights.items()}, draft / WEIGHTS)
        trained.model.vocabulary.tokenizer.save(str(draft / TOKENIZER), pretty=False)
        manifest = Manifest(
            format_version=1,
            architecture=trained.architecture,
            settings=trained.model.settings(),
            fields=list(trained.specs),
            fixed=trained.fixed,
            checksums={name: _checksum(draft / name) for name in (WEIGHTS, TOKENIZER)},
            trained_on=sorted(trained.trained_on),
        )
        content = manifest.model_dump_json(indent=1, exclude={"fields": {"__all__": {"retyped"}}})
        (draft / MANIFEST).write_text(content, encoding="utf-8")
        (draft / CARD).write_text(card, encoding="utf-8")
        shutil.copymode(draft / MANIFEST, draft / WEIGHTS)
        for file in draft.iterdir():
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    except SafetensorError as error:
        raise ModelError(
            f"cannot write {folder}: {error}. Free some space, and try again."
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def load(folder: Path) -> Trained:
    manifest = _read_manifest(folder)
    for name in (WEIGHTS, TOKENIZER):
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if _checksum(folder / name) != manifest.checksums.get(name):
            raise _damaged(folder, f"{name} is not the file that was saved")
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    try:
        model = build(manifest.architecture, manifest.settings, tokenizer, manifest.fields)
        model.network.load_state_dict(load_file(folder / WEIGHTS), strict=True, assign=True)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise _damaged(folder, f"the settings in {MANIFEST} do not fit the weights") from error
    return Trained(
        manifest.architecture,
        model,
        manifest.fields,
        manifest.fixed,
        frozenset(manifest.trained_on),
    )


def _read_manifest(folder: Path) -> Manifest:
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        version = content["format_version"]
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ModelError(
                f"{folder}: this model has format version {version}, and this Genie reads up to "
                f"{FORMAT_VERSION}. Upgrade Genie."
            )
        return Manifest.model_validate(content)
    except FileNotFoundError as error:
        raise _damaged(folder, f"{MANIFEST} is missing") from error
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, f"{MANIFEST} cannot be read") from error


def _damaged(folder: Path, problem: str) -> ModelError:
    return ModelError(
        f"{folder}: not a whole Genie model: {problem}. Copy the folder again, or train it again."
    )


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
