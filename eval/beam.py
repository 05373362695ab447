"""Beam search against greedy decoding, for a T5 or LSTM model folder on labelled rows.

Genie decodes greedily. This measures what a beam would add, under the same grammar.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import genie
from genie.data import read_rows
from genie.decoding.greedy import Decoded, Job, log_softmax, settle
from genie.decoding.protocol import Decodable, Feed


def beam_search(network: Decodable, jobs: Sequence[Job], width: int) -> list[Decoded]:
    """The likeliest whole answer that the beam finds for each job."""
    sources = list(dict.fromkeys(job.source for job in jobs))
    best: list[Decoded | None] = [None] * len(jobs)
    beams = [[Decoded()] for _ in jobs]
    session = network.open(sources, [sources.index(j.source) for j in jobs for _ in range(width)])
    held: dict[int, list[int]] = {}
    while any(beams):
        feeds = []
        for index, (job, beam) in enumerate(zip(jobs, beams, strict=True)):
            # Every row of an open job is fed, since a row that is left out has ended.
            for slot in range(width if beam else 0):
                row, path = index * width + slot, beam[min(slot, len(beam) - 1)]
                tokens = [*job.prompt, *path.tokens]
                same = _common(held.get(row, []), tokens[:-1])
                feeds.append(Feed(row, same, tokens[same:], [job.grammar.allowed(path.state)]))
                held[row] = tokens
        scored = {f.row: (f, s[0]) for f, s in zip(feeds, session.step(feeds), strict=True)}
        for index, job in enumerate(jobs):
            longer = [
                grown
                for slot, path in enumerate(beams[index])
                for grown in _grow(job, path, *scored[index * width + slot], width)
            ]
            longer = sorted(longer, key=_score, reverse=True)[:width]
            ended = [one for one in (best[index], *longer) if one and one.state.finished]
            best[index] = winner = max(ended, key=_score, default=None)
            floor = _score(winner) if winner else -np.inf
            beams[index] = [p for p in longer if not p.state.finished and _score(p) > floor]
    found = [replace(one, values=[]) for one in best if one]
    for one in found:
        settle(one)
    return found


def _grow(job: Job, path: Decoded, feed: Feed, logits: np.ndarray, width: int) -> list[Decoded]:
    log_probs, [candidates] = log_softmax(logits), feed.candidates
    return [
        replace(
            path,
            tokens=[*path.tokens, token],
            log_probs=[*path.log_probs, float(log_probs[place])],
            closings=[*path.closings, -np.inf],
            state=job.grammar.advance(path.state, token),
        )
        for place in np.argsort(-log_probs)[:width].tolist()
        for token in [place if candidates is None else candidates[place]]
    ]


def _score(path: Decoded) -> float:
    return sum(path.log_probs)


def _common(one: Sequence[int], other: Sequence[int]) -> int:
    differ = (place for place, pair in enumerate(zip(one, other, strict=False)) if len({*pair}) > 1)
    return next(differ, min(len(one), len(other)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--width", type=int, default=3)
    parser.add_argument("--rows", type=int, help="use only the first so many")
    args = parser.parse_args()
    rows, extractor = read_rows(args.data)[: args.rows], genie.Extractor.load(args.model)

    def run() -> tuple[list[genie.Result], float]:
        started = time.process_time()
        return list(extractor.read_many(row.text for row in rows)), time.process_time() - started

    greedy, greedy_seconds = run()
    with patch("genie.models.seq2seq.decode", lambda n, j, _: beam_search(n, j, args.width)):
        beam, beam_seconds = run()
    first, second = genie.evaluate(rows, predictions={"greedy": greedy, "beam": beam}).models
    print(f"greedy F1 {first.f1:.1f}, beam F1 {second.f1:.1f}, {second.difference}")
    print(f"the beam takes {beam_seconds / greedy_seconds:.1f} times as long")


if __name__ == "__main__":
    main()
