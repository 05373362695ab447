"""What users would otherwise run: CTranslate2 in int8, and transformers' `generate` in fp32.

A peer holds the published weights of the model's size, and is made to write the gold answer, so
it does the work of a fine-tuned model that never errs. It reads the tokens that Genie reads, which
on text in capitals are fewer than its own tokenizer would give.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from genie.nn.padding import pad
from genie.nn.pretrained import load_transformer
from genie.rows import Row, label_text
from genie.schema import label
from genie.text.vocabulary import END, Vocabulary


class Call(NamedTuple):
    source: str
    target: str


def records(rows: Sequence[Row]) -> list[Call]:
    """One call a document, which writes every field."""
    return [
        Call(row.text, "; ".join(f"{label(name)}: {_gold(row, name)}" for name in row.fields))
        for row in rows
    ]


def by_field(rows: Sequence[Row]) -> list[Call]:
    return [
        Call(f"{label(name)}: {row.text}", _gold(row, name)) for row in rows for name in row.fields
    ]


def _gold(row: Row, name: str) -> str:
    # In small letters, as Genie's decoder sees a line of capitals.
    return ", ".join(label_text(value).lower() for value in row.fields[name])


class CTranslate:
    """workers, threads: its translators, and the threads of each. batch: the calls in one."""

    def __init__(
        self, base: str, work: Path, vocabulary: Vocabulary, workers: int, threads: int, batch: int
    ) -> None:
        import ctranslate2

        folder = work / f"ctranslate2-{Path(base).name}"
        if not folder.exists():
            converter = ctranslate2.converters.TransformersConverter(base)
            converter.convert(str(folder), quantization="int8")
        self.vocabulary, self.batch = vocabulary, batch
        self.name = f"{ctranslate2.__version__}, {workers} × {threads} threads, batches of {batch}"
        self.translator = ctranslate2.Translator(
            str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads
        )

    def __call__(self, calls: Sequence[Call]) -> None:
        sources, targets = (
            [self._pieces(text) for text in side] for side in zip(*calls, strict=True)
        )
        results = self.translator.translate_batch(
            sources,
            [target[:-1] for target in targets],
            # Whatever follows the gold answer stands for the end of it.
            end_token=list(range(self.vocabulary.tokenizer.get_vocab_size())),
            return_end_token=True,
            beam_size=1,
            max_batch_size=self.batch,
            max_input_length=0,
            max_decoding_length=1024,
        )
        if [one.hypotheses[0][:-1] for one in results] != [target[:-1] for target in targets]:
            raise RuntimeError("CTranslate2 wrote something other than the gold answer")

    def _pieces(self, text: str) -> list[str | None]:
        piece = self.vocabulary.tokenizer.id_to_token
        return [*map(piece, self.vocabulary.encode(text)), END]


class Generate:
    """Batches of calls of like length, each run for as long as its longest gold answer."""

    batch = 16

    def __init__(self, base: str, vocabulary: Vocabulary) -> None:
        self.model, _ = load_transformer(base, "AutoModelForSeq2SeqLM")
        self.vocabulary = vocabulary

    def __call__(self, calls: Sequence[Call]) -> None:
        encode = self.vocabulary.encode
        pairs = sorted(((encode(s), len(encode(t)) + 1) for s, t in calls), key=lambda p: p[1])
        for first in range(0, len(pairs), self.batch):
            sources, lengths = zip(*pairs[first : first + self.batch], strict=True)
            ids, mask = pad(sources, torch.device("cpu"))
            steps = {"min_new_tokens": max(lengths), "max_new_tokens": max(lengths)}
            self.model.generate(input_ids=ids, attention_mask=mask, do_sample=False, **steps)
