"""The files of a model folder: written whole or not at all, and checked when they are read."""

import json
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

import pydantic
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from genie.architectures import Architecture, RankerKind
from genie.confidence.calibration import Calibration
from genie.confidence.nli import NliConfig
from genie.errors import ModelError
from genie.files import atomic
from genie.models.t5.checkpoint import Base
from genie.schema import FieldSpec
from genie.selection.selector import Cut

FORMAT_VERSION = 4
MANIFEST, CARD = "genie.json", "README.md"
# The name of the checksum of the fields' order, by which weights are tied to names.
FIELDS = "fields"
# A part's weights and tokenizer.
Names = tuple[str, str]
Parts = dict[Names, tuple[nn.Module | dict[str, Tensor], Tokenizer | None]]
MODEL: Names = ("model.safetensors", "tokenizer.json")
ADAPTER: Names = ("adapter.safetensors", MODEL[1])
SELECTOR: Names = ("selector.safetensors", "selector-tokenizer.json")
# It reads with the model's own tokenizer.
VERIFIER: Names = ("verifier.safetensors", MODEL[1])


class Networked(Protocol):
    @property
    def network(self) -> nn.Module: ...


Part = TypeVar("Part", bound=Networked)


class StoredSelector(pydantic.BaseModel, extra="forbid"):
    kind: RankerKind
    settings: dict[str, Any]
    cuts: list[Cut]


class Manifest(pydantic.BaseModel, extra="forbid"):
    """Each version only adds: 2 has selectors, house styles and summarisers, 3 NLI models,
    calibrations and verifiers, and 4 records and adapters.

    base: the checkpoint to which the folder's weights are an adapter, and whose tokenizer it uses.
    """

    format_version: Literal[1, 2, 3, 4] = 4
    architecture: Architecture
    settings: dict[str, Any]
    base: Base | None = None
    fields: list[FieldSpec] = []
    fixed: bool = False
    selector: StoredSelector | None = None
    verifier: NliConfig | None = None
    calibration: Calibration | None = None
    summary_sentences: pydantic.PositiveInt | None = None
    checksums: dict[str, int] = {}
    trained_on: list[str] = []


def write(
    folder: Path,
    manifest: Manifest,
    parts: Parts,
    card: str,
) -> None:
    """A folder that holds anything is never replaced."""
    try:
        with atomic(folder) as draft:
            draft.mkdir()
            for (weights, vocabulary), (network, tokenizer) in parts.items():
                tensors = network if isinstance(network, dict) else network.state_dict()
                save_file(
                    {name: one.contiguous() for name, one in tensors.items()}, draft / weights
                )
                if tokenizer:
                    (draft / vocabulary).write_text(tokenizer.to_str(), encoding="utf-8")
            manifest.checksums = {file.name: _checksum(file) for file in sorted(draft.iterdir())}
            manifest.checksums[FIELDS] = _order(manifest)
            asked = {"fields": {"__all__": {"retyped"}}}
            (draft / MANIFEST).write_text(
                manifest.model_dump_json(indent=1, exclude=asked), "utf-8"
            )
            (draft / CARD).write_text(card, encoding="utf-8")
            for file in draft.iterdir():
                shutil.copymode(draft / MANIFEST, file)
    except (OSError, SafetensorError) as error:
        raise ModelError(
            f"cannot write {folder}: {error}. Free some space, and try again."
        ) from error


def read_manifest(folder: Path) -> Manifest:
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        version = content["format_version"]
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ModelError(
                f"{folder}: this model has format version {version}, and this Genie reads up to "
                f"{FORMAT_VERSION}. Upgrade Genie."
            )
        manifest = Manifest.model_validate(content)
    except FileNotFoundError as error:
        raise damaged(folder, f"{MANIFEST} is missing") from error
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read") from error
    if manifest.checksums.get(FIELDS, _order(manifest)) != _order(manifest):
        raise damaged(folder, f"the fields in {MANIFEST} were renamed, removed or reordered")
    return manifest


def checked(folder: Path, manifest: Manifest, name: str) -> str:
    if not (folder / name).is_file():
        raise damaged(folder, f"{name} is missing")
    if _checksum(folder / name) != manifest.checksums.get(name):
        raise damaged(folder, f"{name} is not the file that was saved")
    return str(folder / name)


def read_part(
    folder: Path,
    manifest: Manifest,
    names: Names,
    build: Callable[[Callable[[], Tokenizer]], Part],
) -> Part:
    """build: makes the part with no weights yet, given a way to read its tokenizer."""
    weights = checked(folder, manifest, names[0])
    try:
        part = build(lambda: Tokenizer.from_file(checked(folder, manifest, names[1])))
        part.network.load_state_dict(load_file(weights), strict=True, assign=True)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(folder, f"the settings in {MANIFEST} do not fit the weights") from error
    part.network.eval().requires_grad_(False)
    return part


def damaged(folder: Path, problem: str) -> ModelError:
    return ModelError(
        f"{folder}: not a whole Genie model: {problem}. Copy the folder again, or train it again."
    )


def _order(manifest: Manifest) -> int:
    names = [one.field.name for spec in manifest.fields for one in (spec, *spec.columns)]
    return zlib.crc32(json.dumps(names).encode())


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
