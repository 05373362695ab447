"""The notation in which a kind of document is described.

A record is a line; an indented line continues it. Columns are parted by " | ".

    id | maker | names | printed keys | description | question (optional)
    > a sentence with {id} for a field, {@maker} for a stray value, and [this/that]
    = boilerplate, which gives no field's value
    ? names | printed keys | description     a choice, absent unless the text gives it
    ! names | printed keys | description     a choice that a reader could always guess at
    - option | sentence | sentence           an option of the choice above
    + names | ids | description              a list made of other fields
    ^ ids                                    where one stands, the others are not clearly absent;
                                             a choice goes by its first name, with underscores
    @ ids                                    fields that open the page with no key
    # title | title

A maker that starts with * makes a list. A name that starts with ~ is so general that it is
used only when the text holds no other value of that maker.
"""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Field:
    id: str
    maker: str
    names: list[str]
    keys: list[str]
    description: str
    question: str | None
    many: bool


@dataclass(frozen=True)
class Choice:
    names: list[str]
    keys: list[str]
    description: str
    may_be_absent: bool
    options: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Group:
    names: list[str]
    members: list[str]
    description: str


@dataclass
class Kind:
    """A sort of document. `prose` is the share of its texts that are running sentences."""

    name: str
    prose: float
    titles: list[str] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)
    sentences: list[str] = field(default_factory=list)
    boilerplate: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    alike: list[set[str]] = field(default_factory=list)
    head: list[str] = field(default_factory=list)


def parse(name: str, prose: float, notation: str) -> Kind:
    kind = Kind(name, prose)
    for line in re.sub(r"\n +", " ", notation).splitlines():
        if not line:
            continue
        mark, rest = line[0], line[2:]
        columns = rest.split(" | ")
        if mark == ">":
            kind.sentences.append(rest.replace("¶", "\n"))
        elif mark == "=":
            kind.boilerplate += columns
        elif mark == "#":
            kind.titles += columns
        elif mark == "@":
            kind.head = rest.split()
        elif mark == "^":
            kind.alike += [set(ids.split()) for ids in columns]
        elif mark == "+":
            kind.groups.append(Group(columns[0].split(", "), columns[1].split(), columns[2]))
        elif mark in "?!":
            names, keys, description = columns
            kind.choices.append(
                Choice(names.split(", "), keys.split(", "), description, mark == "?")
            )
        elif mark == "-":
            kind.choices[-1].options[columns[0]] = columns[1:]
        else:
            id_, maker, names, keys, description, *question = line.split(" | ")
            kind.fields[id_] = Field(
                id_,
                maker.lstrip("*"),
                names.split(", "),
                keys.split(", "),
                description,
                question[0] if question else None,
                maker.startswith("*"),
            )
    return kind
