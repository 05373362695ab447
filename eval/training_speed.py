"""The time to train to one development F1: Genie, and transformers' Seq2SeqTrainer.

The peer learns one example a field, in bf16 where the hardware has it, and reads the text in
small letters, which takes fewer tokens. Genie then gets a growing share of the peer's time, until
it scores as well. Its time includes loading, scoring and saving, and the peer's does not.
"""

import argparse
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainer, Seq2SeqTrainingArguments

import genie
from eval.peers import by_field
from eval.timing import seconds
from genie.data import read_rows
from genie.metrics import f1_score
from genie.nn.hardware import has_bf16
from genie.nn.pretrained import load_transformer
from genie.rows import Row
from genie.trainer.base_choice import SMALL
from genie.trainer.split import hold_out

SHARES = (1 / 6, 1 / 3, 1)
BATCH, RATE = 4, 5e-4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="rows whose fields each have one value")
    parser.add_argument("--base", default=SMALL)
    parser.add_argument("--steps", type=int, default=150, help="the peer's")
    args = parser.parse_args()

    rows, development = hold_out(read_rows(args.data), None, seed=0)
    model, tokenizer = load_transformer(args.base, "AutoModelForSeq2SeqLM")
    with tempfile.TemporaryDirectory() as work:
        taken = seconds(_trainer(model, tokenizer, rows, args.steps, work).train)
        goal = f1_score(development, _answers(model, tokenizer, development), match="loose")
        print(f"Seq2SeqTrainer: F1 {goal:.1f} in {taken:.0f} s.", flush=True)
        for number, share in enumerate(SHARES):
            out = Path(work) / f"genie-{number}"
            options = {"base": args.base, "minutes": share * taken / 60, "quiet": True}
            own = seconds(partial(genie.train, args.data, out, **options))
            f1 = genie.evaluate(development, out, match="loose").model.f1
            print(
                f"Genie: F1 {f1:.1f} in {own:.0f} s, {taken / own:.1f} times as fast.", flush=True
            )
            if f1 >= goal:
                break


def _trainer(model: Any, tokenizer: Any, rows: Sequence[Row], steps: int, work: str) -> Any:
    examples = [tokenizer(source.lower(), text_target=target) for source, target in by_field(rows)]
    settings = Seq2SeqTrainingArguments(
        work,
        max_steps=steps,
        warmup_steps=steps // 20,
        learning_rate=RATE,
        per_device_train_batch_size=BATCH,
        train_sampling_strategy="group_by_length",
        bf16=has_bf16(torch.device("cpu")),
        use_cpu=True,
        save_strategy="no",
        report_to="none",
    )
    collator = DataCollatorForSeq2Seq(tokenizer, model)
    return Seq2SeqTrainer(model, settings, collator, train_dataset=examples)


def _answers(model: Any, tokenizer: Any, rows: Sequence[Row]) -> list[dict[str, Any]]:
    model.eval()
    answers = []
    for row in rows:
        sources = [call.source.lower() for call in by_field([row])]
        inputs = tokenizer(sources, padding=True, return_tensors="pt")
        written = tokenizer.batch_decode(
            model.generate(**inputs, max_new_tokens=96), skip_special_tokens=True
        )
        answers.append({name: text or None for name, text in zip(row.fields, written, strict=True)})
    return answers


if __name__ == "__main__":
    main()
