"""Turn a name into a model: one that Genie carries, a folder, a Hub id or a plain checkpoint."""

from collections.abc import Callable
from pathlib import Path
from typing import get_args

import torch
from huggingface_hub.utils import HFValidationError, validate_repo_id

from genie.architectures import Dtype
from genie.errors import ModelError, OptionError
from genie.models import folder
from genie.models.folder import Trained, TrainedRanker
from genie.models.manifest import FIELDS, MANIFEST, read_manifest
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5 import lora
from genie.models.t5.checkpoint import Weights, filled, load_t5
from genie.models.t5.freezing import freeze, frozen
from genie.models.t5.network import T5Config
from genie.models.t5.session import T5Network
from genie.nn.hardware import choose_device
from genie.nn.hub import find

DEFAULT = "default"
PACKAGED = Path(__file__).parent / "packaged"
# For a plain checkpoint. It leaves room for the question in the 512 tokens that T5 learnt on.
PROMPTED_WINDOW = 448


def load_model(name: str | Path | None, device: str | None, dtype: Dtype | None = None) -> Trained:
    try:
        return _load(name, device, dtype)
    except torch.OutOfMemoryError:
        raise ModelError(
            'the GPU has no room for this model. Use the device cpu, or the model "fast".'
        ) from None


def _load(name: str | Path | None, device: str | None, dtype: Dtype | None) -> Trained:
    if dtype not in (None, *get_args(Dtype)):
        raise OptionError(f'dtype is one of {", ".join(get_args(Dtype))}; got "{dtype}".')
    chosen = choose_device(device)

    def adapted(
        config: T5Config, read: Callable[[], Weights], adapter: lora.Adapter, key: str | None
    ) -> T5Network:
        return frozen(config, lambda: lora.merged(read(), adapter), chosen, dtype, key)

    place = PACKAGED / DEFAULT if name is None else locate(name)
    if (place / "config.json").is_file() and not (place / MANIFEST).exists():
        prompted = Seq2SeqExtractor(*load_t5(str(name)), "per-field", PROMPTED_WINDOW, tuned=False)
        trained = Trained("t5", prompted)
    else:
        trained = folder.load(place, adapted)
    model = trained.model
    if (
        isinstance(model, Seq2SeqExtractor)
        and isinstance(model.network, T5Network)
        and not trained.base
    ):
        model.network = freeze(model.network, chosen, dtype)
    model.network.to(chosen).eval().requires_grad_(False)
    if trained.verifier:
        trained.verifier.network.to(chosen)
    # The linear ranker is a few look-ups, which gain nothing from an accelerator.
    if trained.selector and trained.selector.kind != "tfidf":
        trained.selector.ranker.network.to(chosen)
    return trained


def load_to_train(name: str | Path, dtype: torch.dtype | None) -> Trained:
    """A Genie model with weights that can change.

    dtype: that of the frozen base, beside which an adapter stays LoRA layers. With None, it is
    merged into the base, and all the weights can be trained.
    """

    def adapted(
        config: T5Config, read: Callable[[], Weights], adapter: lora.Adapter, _: str | None
    ) -> T5Network:
        network = filled(config, read() if dtype else lora.merged(read(), adapter))
        if dtype:
            lora.attach(network, adapter, dtype)
        return network

    return folder.load(locate(name), adapted)


def load_summariser(name: str | Path, device: str | None) -> TrainedRanker:
    chosen = choose_device(device)
    trained = folder.load_ranker(locate(name))
    trained.ranker.network.to(chosen)
    return trained


def locate(name: str | Path) -> Path:
    """The model's folder. Of a plain checkpoint on the Hub, it holds at least the config."""
    path = Path(name)
    is_model = (path / MANIFEST).exists() or (path / "config.json").exists()
    if not is_model and name in [own.name for own in PACKAGED.iterdir()]:
        return PACKAGED / name
    if path.is_dir():
        return path
    if path.with_name(f"{path.name}.partial").is_dir():
        raise ModelError(f"{name}: its training has not ended. Run the same command to resume it.")
    if isinstance(name, Path) or path.exists() or not _may_be_hub_id(name):
        raise ModelError(f"{name}: no such model folder. Give the folder that `genie train` wrote.")
    found = find(name, MANIFEST, "config.json")
    if found.name == MANIFEST:
        for file in read_manifest(found.parent).checksums.keys() - {FIELDS}:
            find(name, Path(file).name, revision=found.parent.name)
    return found.parent


def _may_be_hub_id(name: str) -> bool:
    """A mistyped path under a folder that exists is not sent to the Hub."""
    try:
        validate_repo_id(name)
    except HFValidationError:
        return False
    return "/" not in name or not Path(name).parent.is_dir()
