"""Words with BIO tags, in CoNLL files or in lists, as a text and its values."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path

from genie.data.names import find_name
from genie.data.readers.lines import RawRow, check_utf8, read_lines
from genie.errors import DataError

MAX_SENTENCE = 1_000_000  # characters, with the tags
_TAG = re.compile(r"O|[BIESLU][-_]\S.*")
_COMMENT = re.compile(r"#\s*[\w.]+\s*=|#\t.*://|-DOCSTART-")
_WORDS, _TAGS = ("tokens", "words"), ("ner tags", "tags", "labels")
_SAMPLE = 50  # sentences, by which the columns are told apart
_A_WORD_A_LINE = "Write a word and its tag, such as O or B-city, on each line."

_Line = tuple[int, list[str]]


class Entities(dict[str, list[str]]):
    """A tagged text's values. Any field of the data set that it lacks is absent from it."""


def entities(words: Sequence[str], tags: Sequence[str]) -> Entities:
    """The values by field, from tags in IOB1, IOB2, BIOES or BILOU."""
    found, open_field = Entities(), None
    for word, tag in zip(words, tags, strict=True):
        if not isinstance(tag, str) or not _TAG.fullmatch(tag):
            raise DataError(f"{str(tag)[:40]!r} is not a tag. Use O, B-name and I-name.")
        mark, name = tag[0], tag[2:]
        if mark in "IEL" and name == open_field:
            found[name][-1] += f" {word}"
        elif name:
            found.setdefault(name, []).append(word)
        open_field = name if mark in "BI" else None
    return found


def from_tagged(raw: RawRow, text_column: str) -> RawRow:
    """A row with lists of words and of tags, as a text and "fields". Any other is kept."""
    values = dict(raw.values)
    if find_name(text_column, values) is not None:
        return raw
    words_key, tags_key = (
        next(filter(None, (find_name(name, values) for name in names)), None)
        for names in (_WORDS, _TAGS)
    )
    if not words_key or not tags_key or isinstance(values[words_key], str):
        return raw
    words, tags = values.pop(words_key), values.pop(tags_key)
    try:
        values |= {text_column: " ".join(words), "fields": entities(words, tags)}
    except DataError as error:
        return raw._replace(problem=str(error))
    except (TypeError, ValueError):
        return raw._replace(problem=f'give a list of "{words_key}", and as many "{tags_key}".')
    return raw._replace(values=values)


def is_tagged(raw: RawRow) -> bool:
    return isinstance(raw.values.get("fields"), Entities)


def with_absences(raws: Sequence[RawRow]) -> Iterator[RawRow]:
    """The rows, each tagged one labelled for every field that any of them has."""
    names = dict.fromkeys(name for r in raws if is_tagged(r) for name in r.values["fields"])
    for raw in raws:
        if is_tagged(raw):
            fields = {name: raw.values["fields"].get(name, []) for name in names}
            raw = raw._replace(values={**raw.values, "fields": fields})
        yield raw


def read_conll(path: Path, text_column: str) -> Iterator[RawRow]:
    """One row for each sentence: a word a line, up to a blank line."""
    sentences = _sentences(path)
    sample = list(islice(sentences, _SAMPLE))
    if not sample:
        return
    word, tag = _columns(sample, path)
    width = len(sample[0][0][1])
    for lines in chain(sample, sentences):
        origin = f"{path}, line {lines[0][0]}"
        try:
            for number, cells in lines:
                if len(cells) != width or not _TAG.fullmatch(cells[tag]):
                    origin = f"{path}, line {number}"
                    raise DataError(
                        f"expected {width} columns, one of them a tag. {_A_WORD_A_LINE}"
                    )
            words, tags = ([cells[column] for _, cells in lines] for column in (word, tag))
            check_utf8("".join(words + tags))
            yield RawRow(origin, {text_column: " ".join(words), "fields": entities(words, tags)})
        except DataError as error:
            yield RawRow(origin, {}, str(error))


def is_conll(path: Path) -> bool:
    """Whether a file whose extension says nothing starts as a tagged one does."""
    lines = [line for line in islice(read_lines(path), _SAMPLE) if line.strip()]
    return 2 * sum(any(map(_TAG.fullmatch, _cells(line))) for line in lines) > len(lines)


def _cells(line: str) -> list[str]:
    line = line.strip("\ufeff \t\r\n")
    return re.split(r" *\t[ \t]*" if "\t" in line else " +", line)


def _sentences(path: Path) -> Iterator[list[_Line]]:
    for has_words, lines in groupby(enumerate(read_lines(path), 1), lambda p: bool(p[1].strip())):
        sentence, size = [], 0
        for number, line in lines if has_words else ():
            cells = _cells(line)
            # "#" is also a word, but then it has a tag.
            remark = line.startswith("#") and not any(map(_TAG.fullmatch, cells[1:]))
            if not remark and not _COMMENT.match(line):
                sentence.append((number, cells))
            if (size := size + len(line)) > MAX_SENTENCE:
                raise DataError(
                    f"{path}, line {number}: past the limit of {MAX_SENTENCE:,} characters a "
                    "sentence. Put a blank line after each."
                )
        if sentence:
            yield sentence


def _columns(sample: list[list[_Line]], path: Path) -> tuple[int, int]:
    """The columns of the words and of the tags.

    Of several columns of tags, CoNLL's last holds the names. Files that number their words put
    the outer names first.
    """
    lines = [cells for sentence in sample for _, cells in sentence]
    width = len(lines[0])
    tagged = [
        column
        for column in range(width)
        if 2 * sum(len(c) == width and bool(_TAG.fullmatch(c[column])) for c in lines) > len(lines)
    ]
    if width < 2 or not tagged:
        raise DataError(f"{path}, line {sample[0][0][0]}: no column of tags. {_A_WORD_A_LINE}")
    counts = all(c[0] == str(n) for words in sample for n, (_, c) in enumerate(words, 1))
    if counts and width > 2:
        return 1, tagged[0]
    return (0, tagged[-1]) if tagged[-1] else (1, 0)
