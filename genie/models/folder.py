"""What a model folder holds: an extractor with any selector, a summariser, or an NLI model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from safetensors.torch import load_file

from genie.architectures import SUMMARISERS, Architecture
from genie.confidence.calibration import Calibration
from genie.confidence.nli import NliNetwork
from genie.confidence.verifier import ValueVerifier
from genie.errors import ModelError
from genie.models import manifest as files
from genie.models.manifest import (
    ADAPTER,
    MANIFEST,
    MODEL,
    SELECTOR,
    VERIFIER,
    Manifest,
    StoredSelector,
)
from genie.models.protocol import Model
from genie.models.registry import build_model, build_ranker
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.checkpoint import Base, Weights, explained, read_tokenizer, read_weights
from genie.models.t5.lora import Adapter, adapter_of
from genie.models.t5.network import T5Config
from genie.models.t5.session import T5Network
from genie.schema import FieldSpec
from genie.selection.protocol import Ranker
from genie.selection.selector import Selector

# Makes an adapted network from its config, its base's weights, its adapter, and a key for a cache.
MakeT5 = Callable[[T5Config, Callable[[], Weights], Adapter, str | None], T5Network]


@dataclass(frozen=True)
class Trained:
    """A model with what it was trained for.

    fixed: it answers only its own fields.
    trained_on: the fingerprints of the texts that it learnt from.
    base: the checkpoint that it adapts. If its network has LoRA layers, only they are saved.
    """

    architecture: Architecture
    model: Model
    specs: Sequence[FieldSpec] = ()
    fixed: bool = False
    trained_on: frozenset[str] = frozenset()
    selector: Selector | None = None
    calibration: Calibration | None = None
    verifier: ValueVerifier | None = None
    base: Base | None = None


@dataclass(frozen=True)
class TrainedRanker:
    """A summariser. sentences: how many it takes unless it is told."""

    architecture: Architecture
    ranker: Ranker
    sentences: int


def save(trained: Trained, folder: Path, card: str) -> None:
    model = trained.model
    manifest = Manifest(
        architecture=trained.architecture,
        settings=model.settings(),
        fields=list(trained.specs),
        fixed=trained.fixed,
        trained_on=sorted(trained.trained_on),
        calibration=trained.calibration,
    )
    parts: files.Parts = {MODEL: (model.network, model.vocabulary.tokenizer)}
    if trained.base and (adapter := adapter_of(model.network)):
        manifest.base, parts = trained.base, {ADAPTER: (adapter, None)}
    if selector := trained.selector:
        manifest.selector = StoredSelector(
            kind=selector.kind, settings=selector.ranker.settings(), cuts=list(selector.cuts)
        )
        parts[SELECTOR] = selector.ranker.network, selector.ranker.tokenizer
    if verifier := trained.verifier:
        manifest.verifier, parts[VERIFIER] = verifier.network.shape, (verifier.network, None)
    files.write(folder, manifest, parts, card)


def load(folder: Path, make_t5: MakeT5) -> Trained:
    manifest = _manifest(folder)
    if manifest.architecture in SUMMARISERS:
        raise ModelError(f"{folder} is a summariser. Use it with `genie summarize`.")
    build = partial(build_model, manifest.architecture, manifest.settings, manifest.fields)
    if manifest.base:
        model: Model = _load_adapted(folder, manifest, manifest.base, make_t5)
    else:
        model = files.read_part(folder, manifest, MODEL, build)
    return Trained(
        manifest.architecture,
        model,
        manifest.fields,
        manifest.fixed,
        frozenset(manifest.trained_on),
        _load_selector(folder, manifest),
        manifest.calibration,
        _load_verifier(folder, manifest, model),
        manifest.base,
    )


def _load_adapted(folder: Path, manifest: Manifest, base: Base, make_t5: MakeT5) -> Model:
    adapter = load_file(files.checked(folder, manifest, ADAPTER[0]))
    # Only a base that is pinned to a commit is sure to be the same when it is next loaded.
    key = base.revision and f"{base} {manifest.checksums[ADAPTER[0]]}"
    with explained(base):
        model = build_model("t5", manifest.settings, manifest.fields, partial(read_tokenizer, base))
        assert isinstance(model, Seq2SeqExtractor) and isinstance(model.network, T5Network)
        model.network = make_t5(model.network.shape, lambda: read_weights(base)[1], adapter, key)
    return model


def save_ranker(trained: TrainedRanker, folder: Path, card: str) -> None:
    ranker = trained.ranker
    manifest = Manifest(
        architecture=trained.architecture,
        settings=ranker.settings(),
        summary_sentences=trained.sentences,
    )
    files.write(folder, manifest, {MODEL: (ranker.network, ranker.tokenizer)}, card)


def load_ranker(folder: Path) -> TrainedRanker:
    manifest = _manifest(folder)
    if manifest.summary_sentences is None:
        raise ModelError(
            f"{folder} extracts fields and does not summarise. Train a summariser with "
            "`genie train --arch summarunner`."
        )
    build = partial(build_ranker, manifest.architecture, manifest.settings)
    ranker = files.read_part(folder, manifest, MODEL, build)
    return TrainedRanker(manifest.architecture, ranker, manifest.summary_sentences)


def _manifest(folder: Path) -> Manifest:
    """That of a model that reads documents."""
    manifest = files.read_manifest(folder)
    if manifest.architecture == "nli":
        raise ModelError(f"{folder} is an NLI model. Use it with `genie verify`.")
    return manifest


def _load_verifier(folder: Path, manifest: Manifest, model: Model) -> ValueVerifier | None:
    if (shape := manifest.verifier) is None:
        return None
    names = [spec.field.name for spec in manifest.fields]
    return files.read_part(
        folder,
        manifest,
        VERIFIER,
        lambda _: ValueVerifier(NliNetwork(shape), model.vocabulary, names),
    )


def _load_selector(folder: Path, manifest: Manifest) -> Selector | None:
    stored = manifest.selector
    if stored is None:
        return None
    if not len(stored.cuts) == len(manifest.fields) == stored.settings.get("outputs"):
        raise files.damaged(folder, f"the selector in {MANIFEST} does not fit the fields")
    build = partial(build_ranker, stored.kind, stored.settings)
    return Selector(stored.kind, files.read_part(folder, manifest, SELECTOR, build), stored.cuts)
