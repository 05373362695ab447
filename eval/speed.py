"""Genie beside CTranslate2 and transformers: a fine-tuned model on a batch, or single calls."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from tabulate import tabulate

from eval.peers import Call, CTranslate, Generate, by_field, records
from eval.timing import medians, seconds
from genie import Extractor, Field
from genie.data import read_rows
from genie.models.prompts import question
from genie.models.t5.checkpoint import load_t5
from genie.models.t5.int8 import Int8Linear, quantise
from genie.models.t5.network import T5Config
from genie.rows import Row
from genie.schema import FieldSpec
from genie.text.vocabulary import Vocabulary

_PAGE = " ".join(
    f"Clause {n}: the supplier keeps its records in good order and answers letters without delay."
    for n in range(1, 19)
)
_NOTICE = (
    "Send notices to this address: Unit 14, Harbourside Business Park, 220 Old Kingsway Road, "
    "North Wallingford, Oxfordshire OX10 9QT, United Kingdom"
)
CALLS = {
    "A sentence": ("Payment is due on 9 June 2027.", "due date"),
    "A sentence, with a long value": (_NOTICE, "address"),
    "A page": (f"{_PAGE} Payment is due on 9 June 2027.", "due date"),
    "A page, with a long value": (f"{_PAGE} {_NOTICE}", "address"),
}

BASE = "google/flan-t5-large"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the peers' converted models")
    parser.add_argument("--model", help="a fine-tuned T5; with none, single calls to the default")
    parser.add_argument("--base", default=BASE, help="the checkpoint of the model's size")
    parser.add_argument("--data", help="labelled rows")
    parser.add_argument("--rows", type=int, default=48)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    network, vocabulary = load_t5(args.base)
    peer = partial(CTranslate, args.base, args.work, vocabulary)
    if args.model:
        rows = read_rows(args.data)[: args.rows]
        floor = _floor(network.shape, vocabulary, rows)
        generate = Generate(args.base, vocabulary)
        batch(Extractor.load(args.model), peer, generate, rows, floor, args.repeats)
    else:
        single(Extractor.load(), peer, args.repeats)


def batch(
    extractor: Extractor,
    peer: Callable[[int, int, int], CTranslate],
    generate: Generate,
    rows: Sequence[Row],
    floor: float,
    repeats: int,
) -> None:
    """The peers that make a call a field get fewer rows, so that each run takes about as long."""
    cores, texts = torch.get_num_threads(), [row.text for row in rows]
    splits = dict.fromkeys([(cores, 1), (1, cores)])
    trial = records(rows[: 16 * cores])
    peers = [peer(*split, size) for split in splits for size in (4, 16)]
    best = min(peers, key=lambda one: seconds(partial(one, trial)))
    del peers
    list(extractor.read_many(texts[:8]))
    some, few = rows[::4], rows[::12]
    works: dict[str, tuple[Callable[[], object], int]] = {
        "Genie": (lambda: list(extractor.read_many(texts)), len(rows)),
        "CTranslate2, a record a document": (partial(best, records(rows)), len(rows)),
        "CTranslate2, a call a field": (partial(best, by_field(some)), len(some)),
        "`generate`, a call a field": (partial(generate, by_field(few)), len(few)),
    }
    times = medians({name: work for name, (work, _) in works.items()}, repeats)
    rates = {name: count / times[name] for name, (_, count) in works.items()}
    lines = [(name, rate, rates["Genie"] / rate) for name, rate in rates.items()]
    print(tabulate(lines, ("System", "Documents/s", "Genie's lead"), "github", ".2f"))
    print(f"CTranslate2 {best.name}. Genie reaches {floor / times['Genie']:.0%} of the floor.")


def single(extractor: Extractor, peer: Callable[[int, int, int], CTranslate], repeats: int) -> None:
    """The peer gets Genie's prompt, and writes Genie's quote."""
    translator = peer(1, torch.get_num_threads(), 1)
    lines = []
    for name, (text, label) in CALLS.items():
        [evidence] = extractor.read(text, [label]).evidence[label]
        calls = [Call(f"{text} Question: {question(FieldSpec(Field(label)))}", evidence.text or "")]
        translator(calls)
        ours, theirs = partial(extractor.extract, text, label), partial(translator, calls)
        times = medians({"own": ours, "peer": theirs}, repeats)
        tokens = (len(translator.vocabulary.encode(side)) for side in calls[0])
        own, other = 1000 * times["own"], 1000 * times["peer"]
        lines.append((name, *tokens, own, other, other / own))
    head = ("Text", "Tokens in", "Tokens out", "Genie, ms", "CTranslate2, ms", "Genie's lead")
    print(tabulate(lines, head, "github", ("", "", "", ".0f", ".0f", ".2f")))


def _floor(shape: T5Config, vocabulary: Vocabulary, rows: Sequence[Row]) -> float:
    """The seconds for the linear layers alone, each token once, at the machine's int8 peak."""
    square = shape.width * shape.heads * shape.head_width
    feed = (2 + shape.gated) * shape.width * shape.feed_forward
    reading = shape.encoder_layers * (4 * square + feed) + shape.decoder_layers * 2 * square
    writing = shape.decoder_layers * (6 * square + feed)
    products = sum(
        reading * len(vocabulary.encode(source)) + writing * len(vocabulary.encode(target))
        for source, target in records(rows)
    )
    layer, states = Int8Linear(*quantise(torch.randn(4096, 4096))), torch.randn(512, 4096)
    return products * min(seconds(partial(layer, states)) for _ in range(8)) / (512 * 4096**2)


if __name__ == "__main__":
    main()
