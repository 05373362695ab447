"""What a sequence-to-sequence network is taught to write, token by token."""

from collections.abc import Iterator, Mapping, Sequence

from genie.models.frames import Frames
from genie.models.protocol import Target
from genie.models.sequences import Pair, Pairs, Pointer
from genie.schema import FieldSpec
from genie.text import spelling
from genie.text.passages import Passage
from genie.text.vocabulary import Ids, quote_ids


def examples_of(
    frames: Frames, passage: Passage, targets: Mapping[FieldSpec, Sequence[Target]]
) -> list[Pairs]:
    markers, sources = frames.markers, frames.sources(passage, list(targets))
    offered = {markers.end, markers.next, markers.rewrite, markers.respell, markers.row}
    offered.update(passage.ids, *(word.lead for word in passage.words))
    by_source: dict[Ids, list[Pair]] = {}
    for spec, values in targets.items():
        frame = frames.of(spec)
        offered.update(*frame.rules.options)
        for column in frame.columns:
            offered.update(column.label, *column.rules.options)
        by_source.setdefault(sources[spec], []).append(_pair(frames, spec, passage, values))
    return [Pairs(source, pairs, frozenset(offered)) for source, pairs in by_source.items()]


def _pair(frames: Frames, spec: FieldSpec, passage: Passage, values: Sequence[Target]) -> Pair:
    frame, markers = frames.of(spec), frames.markers
    offsets = [len(frame.before) + offset for offset in passage.offsets]
    target: list[int] = []
    free: list[bool] = []
    pointers = []
    for lead, own, value in _items(frames, spec, values):
        quote, spelt = _tokens(frames, own, passage, value)
        if value.rivals:
            first = len(target) + len(lead)
            places = [(offsets[a], offsets[b]) for a, b in (value.places[0], *value.rivals)]
            pointers.append(Pointer((first, first + len(quote) + 1), places))
        target += [*lead, *quote, *spelt, markers.next]
        free += [False] * (len(lead) + len(quote) + 1) + [True] * len(spelt)
    return Pair(frame.prompt, (*target[:-1], markers.end), free or [False], pointers)


def _items(
    frames: Frames, spec: FieldSpec, values: Sequence[Target]
) -> Iterator[tuple[Ids, FieldSpec, Target]]:
    """Each value or cell, after the tokens that announce it. Cells come in the page's order."""
    frame = frames.of(spec)
    if not frame.columns:
        yield from (((), spec, value) for value in values)
        return
    for number, cells in enumerate(value.cells for value in values if value.cells):
        pairs = zip(frame.columns, frame.specs, strict=True)
        filled = [
            (c.label, own, cells[own.field.name]) for c, own in pairs if own.field.name in cells
        ]
        filled.sort(key=lambda cell: (not cell[2].places, cell[2].places[:1]))
        for index, (label, own, cell) in enumerate(filled):
            yield (frames.markers.row,) * (number > 0 and index == 0) + label, own, cell


def _tokens(frames: Frames, spec: FieldSpec, passage: Passage, target: Target) -> tuple[Ids, Ids]:
    """A value's quote or option, and any spelling with its marker."""
    vocabulary = frames.vocabulary
    if spec.options:
        return frames.of(spec).rules.options[spec.options.index(target.written)], ()
    words = passage.words[slice(*target.places[0])] if target.places else ()
    quote = quote_ids(words) if words else ()
    if target.written is None:
        return quote, ()
    seen = spelling.seen(vocabulary, passage.text, words)
    marker, spelt = spelling.spell(vocabulary, target.written, seen)
    return quote, (frames.id(marker), *vocabulary.encode_exactly(spelt))
