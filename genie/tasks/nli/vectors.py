"""Frozen word vectors for the NLI model: a GloVe file, or a pretrained model's embedding table."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor

from genie.data.readers.lines import read_lines
from genie.errors import DataError
from genie.nn.pretrained import load_transformer
from genie.text.sentences import encodable

# GloVe's files run from the commonest word down, and the largest would make a folder of 2.6 GB.
COMMON_WORDS = 100_000
UNKNOWN = "[UNK]"
_FORMAT = "A GloVe file has a word and its numbers on each line. Unpack it if it is a .zip."


class Vectors(NamedTuple):
    """table: one row a token. unknown: the id of a word that the tokenizer lacks."""

    tokenizer: Tokenizer
    table: Tensor
    unknown: int | None


def load_vectors(base: str, texts: Iterable[str]) -> Vectors:
    """texts: those to be trained on, whose words are kept however rare they are."""
    if Path(base).is_file() or Path(base).suffix in (".txt", ".vec"):
        return _glove(Path(base), texts)
    model, pretrained = load_transformer(base, "AutoModel")
    tokenizer = pretrained.backend_tokenizer
    table = model.get_input_embeddings().weight[: tokenizer.get_vocab_size()]
    return Vectors(tokenizer, table, pretrained.unk_token_id)


def _glove(path: Path, texts: Iterable[str]) -> Vectors:
    normalizer = normalizers.BertNormalizer(strip_accents=False)
    splitter = pre_tokenizers.BertPreTokenizer()
    used = {
        word
        for text in texts
        for word, _ in splitter.pre_tokenize_str(normalizer.normalize_str(encodable(text)))
    }
    rows: dict[str, NDArray[np.float32]] = {}
    for number, written, numbers in _entries(path):
        word = normalizer.normalize_str(encodable(written))
        if word not in rows and (len(rows) < COMMON_WORDS or word in used):
            rows[word] = _vector(numbers, f"{path}, line {number}")
    if used.isdisjoint(rows):
        raise DataError(f"{path}: it has none of the words of these rows. {_FORMAT}")
    ids = {word: index for index, word in enumerate([*rows, UNKNOWN])}
    tokenizer = Tokenizer(models.WordLevel(ids, UNKNOWN))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    table = np.stack(list(rows.values()))
    return Vectors(tokenizer, torch.from_numpy(np.vstack([table, table.mean(0)])), ids[UNKNOWN])


def _entries(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, word and coordinates. A word may hold spaces; the first has none."""
    width = 0
    for number, line in enumerate(read_lines(path), 1):
        parts = line.strip(" \t\r\n").replace("\t", " ").split(" ")
        is_header = not width and len(parts) == 2 and all(map(str.isdigit, parts))  # word2vec's
        if is_header or parts == [""]:
            continue
        width = width or len(parts) - 1
        if not 0 < width < len(parts):
            raise DataError(f"{path}, line {number}: too few numbers. {_FORMAT}")
        yield number, " ".join(parts[:-width]), parts[-width:]


def _vector(numbers: list[str], origin: str) -> NDArray[np.float32]:
    try:
        return np.asarray_chkfinite(numbers, dtype=np.float32)
    except ValueError:
        raise DataError(f"{origin}: not a vector of numbers. {_FORMAT}") from None
