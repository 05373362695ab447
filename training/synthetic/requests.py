"""Short texts over many domains: queries, spoken requests, adverts and statements of fact."""

from collections.abc import Iterator
from random import Random

from training.samples import Sample
from training.synthetic.talk.catalogue import load_domains
from training.synthetic.talk.sentences import Composer
from training.synthetic.talk.slots import label
from training.synthetic.talk.surface import render
from training.synthetic.talk.values import Values

WORDS = range(5, 31)


def requests(seed: int) -> Iterator[Sample]:
    """An endless stream, the same for the same seed, that visits every domain in each round."""
    random = Random(seed)
    composer = Composer(random, Values(random))
    domains = load_domains()
    while True:
        for domain in random.sample(domains, len(domains)):
            draft = composer.compose(domain)
            text, spans = render(draft, random)
            if len(text.split()) in WORDS:
                yield Sample(text, label(domain, draft, spans, random))
