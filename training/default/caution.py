"""What each lean towards "absent" does on the development part of the held-out sources."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import torch
from tabulate import tabulate

from genie.decoding.greedy import decode
from genie.metrics import f1_score
from genie.models.adapter import ADAPTER, WINDOW, load_adapted
from genie.models.protocol import Query
from genie.models.seq2seq import Seq2SeqExtractor
from genie.rows import Row
from genie.schema import Field, FieldSpec
from genie.text.passages import Passage
from training.default.held_out import false_share, held_out

CAUTIONS = (0, 0.5, 1, 1.5, 2, 2.5, 3, 4)

# Each field's quote, and by how much its first token beat giving no value.
Leads = dict[str, tuple[str, float]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--adapter", type=Path, default=ADAPTER)
    parser.add_argument("--every", type=int, default=1, help="take one row in so many")
    args = parser.parse_args()

    network, vocabulary = load_adapted(args.adapter, merged=False)
    network.freeze(None)
    model = Seq2SeqExtractor(network, vocabulary, "per-field", WINDOW)
    lines = []
    for source, every in held_out(args.corpora, "dev").items():
        rows = every[:: args.every]
        leads = [_leads(model, row) for row in rows]
        lines += [(source, null_bias, *_score(rows, leads, null_bias)) for null_bias in CAUTIONS]
    head = ("Source", "Caution", "F1", "Absent fields given a value, %")
    print(tabulate(lines, head, tablefmt="github", floatfmt=".1f"))


@torch.inference_mode()
def _leads(model: Seq2SeqExtractor, row: Row) -> Leads:
    passage = Passage(row.text, model.vocabulary.words(row.text))
    asked = list(model.jobs(Query(passage, [FieldSpec(Field(name)) for name in row.fields])))
    decoded = decode(model.network, [job for _, job in asked], noise=0)
    return {
        spec.field.name: (row.text[slice(*answer.span)], own.log_probs[0] - own.closings[0])
        for (spec, job), own in zip(asked, decoded, strict=True)
        for answer in model.read(spec, job, own, attention=False)
        if answer.span
    }


def _score(rows: Sequence[Row], leads: Sequence[Leads], null_bias: float) -> tuple[float, float]:
    given = [
        {name: quote for name, (quote, lead) in own.items() if lead > null_bias} for own in leads
    ]
    return f1_score(rows, given), false_share(rows, given) or 0


if __name__ == "__main__":
    main()
