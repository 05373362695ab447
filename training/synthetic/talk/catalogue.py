"""Read the domains in `domains/*.txt`.

    = kind | stem; stem                                   starts a domain
    name, synonym | carrier; carrier | value, value | description
    ?name, synonym | option: phrase, phrase; option: phrase

The kind is `find` or `buy` (stems are noun phrases; `buy` also makes adverts), `do` (commands) or
`tell` (statements). `{2}` in a stem is the domain's second field. In a carrier `_` is the value,
and `<` puts it before the head. Before the names, `*` marks a list, and `!` a field never asked
for when unsaid, since other words might answer it. In a value, `#2-9` is a number and `@city` a
draw from a pool; a leading article stays outside the span.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Field:
    names: tuple[str, ...]
    carriers: tuple[str, ...]
    values: tuple[str, ...]
    description: str | None
    many: bool
    may_be_absent: bool


@dataclass(frozen=True, eq=False)
class Choice:
    """A field answered by one of its options, each implied by any of its phrases."""

    names: tuple[str, ...]
    phrases: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Domain:
    kind: str
    stems: tuple[str, ...]
    fields: tuple[Field, ...]
    choices: tuple[Choice, ...]

    @property
    def is_request(self) -> bool:
        return self.kind != "tell"


@cache
def load_domains() -> tuple[Domain, ...]:
    paths = sorted((Path(__file__).parent / "domains").glob("*.txt"))
    text = "".join("\n" + path.read_text(encoding="utf-8") for path in paths)
    return tuple(_domain(block) for block in text.split("\n= ")[1:])


def _domain(block: str) -> Domain:
    header, *lines = _split(block, "\n")
    kind, stems = _split(header, "|")
    fields = tuple(_field(line) for line in lines if not line.startswith("?"))
    choices = tuple(_choice(line[1:]) for line in lines if line.startswith("?"))
    return Domain(kind, _split(stems, ";"), fields, choices)


def _field(line: str) -> Field:
    names, carriers, values, *description = line.split("|")
    return Field(
        names=_split(names.lstrip("*!"), ","),
        carriers=_split(carriers, ";"),
        values=_split(values, ", "),
        description=description[0].strip() if description else None,
        many="*" in names,
        may_be_absent="!" not in names,
    )


def _choice(line: str) -> Choice:
    names, options = _split(line, "|")
    pairs = (_split(option, ":") for option in _split(options, ";"))
    return Choice(_split(names, ","), {option: _split(said, ",") for option, said in pairs})


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(separator) if part.strip())
