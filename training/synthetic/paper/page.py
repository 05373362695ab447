"""A text being written, which remembers where each field's values stand."""

import re

from training.samples import Span
from training.synthetic.paper.kind import Kind
from training.synthetic.paper.values import Value, Values

HOLE = re.compile(r"\{([^{}]+)\}")


class Page:
    def __init__(self, kind: Kind, values: Values) -> None:
        self.kind = kind
        self.values = values
        self.rng = values.rng
        self.text = ""
        self.spans: dict[str, list[Span]] = {}
        self.chosen: dict[int, str] = {}
        self.fixed: dict[str, Value] = {}
        self.strays: set[str] = set()

    @property
    def words(self) -> int:
        return len(self.text.split())

    def write(self, text: str) -> None:
        # A stop that belongs to "Inc." also closes the sentence.
        self.text += text[1:] if text[:1] == "." == self.text[-1:] else text

    def put(self, id_: str, value: Value) -> None:
        self.text += value.before
        if id_ not in self.spans or self.kind.fields[id_].many:
            span = (len(self.text), len(self.text) + len(value.text))
            self.spans.setdefault(id_, []).append(span)
        self.text += value.text + value.after

    def field(self, id_: str, separator: str = ", ") -> None:
        field = self.kind.fields[id_]
        if not field.many:
            if id_ not in self.fixed:
                self.fixed[id_] = self._fresh(field.maker)
            self.put(id_, self.fixed[id_])
            return
        count = self.rng.randint(10, 25) if self.rng.random() < 0.05 else self.rng.randint(1, 5)
        values = list(dict.fromkeys(self.values.make(field.maker) for _ in range(count)))
        last = self.rng.choice([", ", " and "]) if self.values.english else ", "
        for index, value in enumerate(values):
            if index:
                self.write(last if separator == ", " and index == len(values) - 1 else separator)
            self.put(id_, value)

    def _fresh(self, maker: str) -> Value:
        value = self.values.make(maker)
        for _ in range(5):
            if value not in self.fixed.values():
                break
            value = self.values.make(maker)
        return value

    def sentence(self, template: str) -> None:
        template = re.sub(
            r"\[([^\[\]]*/[^\[\]]*)\]", lambda m: self.rng.choice(m[1].split("/")), template
        )
        for index, part in enumerate(HOLE.split(template)):
            if index % 2 == 0:
                self.write(part)
            elif part[0] == "@":
                value = self.values.make(part[1:])
                self.strays.add(part[1:])
                self.text += value.before + value.text + value.after
            else:
                self.field(part)
