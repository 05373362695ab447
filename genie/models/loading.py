"""Turn a name into a model: the default, a Genie folder or Hub id, or a plain T5 checkpoint."""

import gc
from pathlib import Path
from typing import get_args

from huggingface_hub import snapshot_download
from huggingface_hub.utils import HFValidationError, validate_repo_id

from genie.architectures import Dtype
from genie.errors import ModelError, OptionError
from genie.models import folder
from genie.models.adapter import BASE, WINDOW, load_calibration, load_default
from genie.models.folder import Trained, TrainedRanker
from genie.models.manifest import MANIFEST, MODEL, SELECTOR, VERIFIER
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.checkpoint import load_t5
from genie.models.t5.session import T5Network
from genie.nn.hardware import choose_device
from genie.nn.pretrained import fetch

DEFAULT = "default"


def is_default(name: str | Path) -> bool:
    """A folder that happens to have this name comes first."""
    return name == DEFAULT and not Path(DEFAULT).is_dir()


def load_model(name: str | Path | None, device: str | None, dtype: Dtype | None = None) -> Trained:
    if dtype not in (None, *get_args(Dtype)):
        raise OptionError(f'dtype is one of {", ".join(get_args(Dtype))}; got "{dtype}".')
    chosen = choose_device(device)
    if is_adapted := name is None or is_default(name):
        trained = Trained("t5", load_default(), calibration=load_calibration())
    elif ((place := locate(name)) / "config.json").is_file() and not (place / MANIFEST).exists():
        network, vocabulary = load_t5(str(name))
        trained = Trained(
            "t5", Seq2SeqExtractor(network, vocabulary, "per-field", WINDOW, tuned=False)
        )
    else:
        trained = folder.load(place)
    loaded = trained.model.network.to(chosen).eval().requires_grad_(False)
    if isinstance(loaded, T5Network):
        loaded.freeze(dtype)
    if is_adapted:
        gc.collect()  # The adapted layers are reference cycles, which hold the whole checkpoint.
    if trained.verifier:
        trained.verifier.network.to(chosen)
    # The linear ranker is a few look-ups, which gain nothing from an accelerator.
    if trained.selector and trained.selector.kind != "tfidf":
        trained.selector.ranker.network.to(chosen)
    return trained


def load_summariser(name: str | Path, device: str | None) -> TrainedRanker:
    chosen = choose_device(device)
    trained = folder.load_ranker(locate(name))
    trained.ranker.network.to(chosen)
    return trained


def locate(name: str | Path) -> Path:
    """The model's folder. Of a plain checkpoint on the Hub, it holds at least the config."""
    path = Path(name)
    if path.is_dir():
        return path
    if path.with_name(f"{path.name}.partial").is_dir():
        raise ModelError(f"{name}: its training has not ended. Run the same command to resume it.")
    if isinstance(name, Path) or path.exists() or not _may_be_hub_id(name):
        raise ModelError(f"{name}: no such model folder. Give the folder that `genie train` wrote.")

    def download(local_only: bool) -> Path:
        def get(*files: str) -> Path:
            return Path(
                snapshot_download(name, allow_patterns=list(files), local_files_only=local_only)
            )

        place = get(MANIFEST, "config.json")
        if (place / MANIFEST).exists():
            return get(MANIFEST, *MODEL, *SELECTOR, *VERIFIER)
        return place

    return fetch(name, download)


def _may_be_hub_id(name: str) -> bool:
    """A mistyped path under a folder that exists is not sent to the Hub."""
    try:
        validate_repo_id(name)
    except HFValidationError:
        return False
    return name == BASE or "/" not in name or not Path(name).parent.is_dir()
