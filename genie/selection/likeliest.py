"""With no trained selector: put passages in order by the words that they share with a field."""

import math
from collections import Counter
from collections.abc import Sequence

from genie.schema import Field, label
from genie.text.passages import Passage
from genie.text.sentences import terms

# Words that start alike count as one, so that "governing" finds "governed".
_STEM = 5


class PassageIndex:
    """BM25 over the passages of one document, which are all of about one length."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self._counts = [Counter(_stems(p.text[slice(*p.span(0, len(p.words)))])) for p in passages]

    def likeliest_first(self, field: Field) -> list[Passage]:
        scores = [0.0] * len(self.passages)
        for text, weight in ((label(field.name), 2), (field.description or "", 1)):
            for stem in dict.fromkeys(_stems(text)):
                counts = [own[stem] for own in self._counts]
                holders = sum(map(bool, counts))
                rarity = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
                for index, count in enumerate(counts):
                    scores[index] += weight * rarity * count / (count + 1.2)
        order = sorted(range(len(scores)), key=lambda index: -scores[index])
        return [self.passages[index] for index in order]


def _stems(text: str) -> list[str]:
    return [word[:_STEM] for word in terms(text)]
