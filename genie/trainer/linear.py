"""Fit the TF-IDF ranker: a logistic regression for each output."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from genie.selection.positions import POSITIONS, positions
from genie.selection.protocol import Marked, Table
from genie.selection.tfidf import NEIGHBOUR, POSITION, TfidfRanker, hashed

MOST_TERMS = 200_000
# Wanted sentences are rare, so each counts for several; and the inverse of the weight decay.
WANTED_WEIGHT, FIT_STRENGTH = 5.0, 4.0


class LinearFit:
    """The features of some documents, made once for any number of fits."""

    def __init__(self, documents: Sequence[Sequence[str]], outputs: int) -> None:
        entries = [hashed(sentences) for sentences in documents]
        keys, uses = np.unique(np.concatenate([own for _, own in entries]), return_counts=True)
        spread = np.unique(
            np.concatenate([np.unique(own) for _, own in entries]), return_counts=True
        )[1]
        # A term of one document says nothing about the next, and could give that document away.
        shared = max(int((spread > 1).sum()), 1)
        kept = np.sort(np.argsort(-spread, kind="stable")[: min(shared, MOST_TERMS)])
        self.ranker = TfidfRanker(len(kept), outputs)
        self.ranker.keys = torch.from_numpy(keys[kept])
        self.ranker.idf = torch.from_numpy(
            1 + np.log(sum(map(len, documents)) / uses[kept])
        ).float()
        self._matrices = [
            self._matrix(len(sentences), *self.ranker.features(*own))
            for sentences, own in zip(documents, entries, strict=True)
        ]

    def fit(self, marked: Sequence[Marked], among: Sequence[int]) -> None:
        """Fit the ranker to the documents with these indices."""
        features = sparse.vstack([self._matrices[index] for index in among], format="csr")
        labels = np.concatenate([marked[index].labels for index in among])
        weights = np.concatenate([marked[index].weights for index in among])
        for output, (wanted, weight) in enumerate(zip(labels.T > 0, weights.T, strict=True)):
            known = weight > 0
            coefficients, bias = np.zeros(features.shape[1]), 0.0
            if wanted[known].any() and not wanted[known].all():
                fitted = LogisticRegression(
                    C=FIT_STRENGTH, solver="liblinear", dual=True, tol=0.1, random_state=0
                ).fit(features, wanted, weight * np.where(wanted, WANTED_WEIGHT, 1) + 1e-9)
                coefficients, bias = fitted.coef_[0], fitted.intercept_[0]
            terms, places = torch.from_numpy(coefficients).split(
                [len(coefficients) - POSITIONS, POSITIONS]
            )
            self.ranker.weight[..., output] = terms.reshape(3, -1)
            self.ranker.place[:, output], self.ranker.bias[output] = places, bias

    def scores(self, among: Sequence[int]) -> list[Table]:
        """What the ranker gives for these documents, without hashing them again."""
        ranker = self.ranker
        weights = torch.cat([ranker.weight.flatten(0, 1), ranker.place]).numpy()
        return [self._matrices[index] @ weights + ranker.bias.numpy() for index in among]

    def _matrix(
        self, count: int, rows: np.ndarray, columns: np.ndarray, values: Table
    ) -> sparse.csr_matrix:
        own = sparse.csr_matrix((values, (rows, columns)), (count, len(self.ranker.keys)))
        before, after = (sparse.eye(count, k=k, format="csr") * NEIGHBOUR @ own for k in (-1, 1))
        places = np.zeros((count, POSITIONS))
        np.put_along_axis(places, positions(range(count), count), POSITION, axis=1)
        parts = [own, before, after, sparse.csr_matrix(places)]
        return sparse.hstack(parts, format="csr", dtype=np.float32)
