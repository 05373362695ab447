"""Checks such as `net + tax = total`. They are parsed into a tree, and never run as code."""

import ast
import datetime
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from genie.errors import SchemaError
from genie.schema import Field, name_key, suggestion

MAX_CHECKS, MAX_CHARACTERS = 100, 500
_SIGNS = str.maketrans({"×": "*", "−": "-", "≤": "<=", "≥": ">=", "≠": "!="})
_EXAMPLE = 'Write it as in "net + tax = total" or "sum(items.amount) = net".'


class Term(NamedTuple):
    """A field, or one column of its records."""

    field: str
    column: str | None = None


class Figure(NamedTuple):
    """error: how far rounding may have moved the value."""

    value: float
    error: float = 0.0


# Each term's figure in each record or list item: None for an empty cell, and NaN for a value that
# cannot be read as a figure. A single field has one, or none if it is absent.
Figures = Mapping[Term, Sequence[Figure | None]]


def _product(a: Figure, b: Figure) -> Figure:
    return Figure(a.value * b.value, math.hypot(a.error * b.value, b.error * a.value))


_ARITHMETIC: dict[type, Callable[[Figure, Figure], Figure]] = {
    ast.Add: lambda a, b: Figure(a.value + b.value, math.hypot(a.error, b.error)),
    ast.Sub: lambda a, b: Figure(a.value - b.value, math.hypot(a.error, b.error)),
    ast.Mult: _product,
    ast.Div: lambda a, b: _product(a, Figure(1 / b.value, b.error / b.value**2)),
}
# Whether each holds for a difference that is below, within or above what rounding explains.
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass(frozen=True, eq=False)
class Check:
    """terms: by the names that stand for them in the tree.
    each: the terms of the list or the records for each of which it must hold.
    """

    text: str
    tree: ast.Compare
    terms: Mapping[str, Term]
    each: frozenset[Term]

    def verdicts(self, figures: Figures) -> list[bool | None]:
        """One verdict, or one for each row. None where a value is missing."""
        rows = max((len(figures[term]) for term in self.each), default=1)
        return [self._holds(figures, row) for row in range(rows)]

    def verdict(self, figures: Figures) -> bool | None:
        known = [one for one in self.verdicts(figures) if one is not None]
        return all(known) if known else None

    def _holds(self, figures: Figures, row: int) -> bool | None:
        def figure(node: ast.expr) -> Figure:
            match node:
                case ast.Constant(int(number) | float(number)):
                    return Figure(float(number))
                case ast.UnaryOp(_, operand):
                    return _product(Figure(-1), figure(operand))
                case ast.BinOp(left, sign, right):
                    return _ARITHMETIC[type(sign)](figure(left), figure(right))
                case ast.Call(ast.Name("count"), [ast.Name(name)]):
                    return Figure(len(figures[self.terms[name]]))
                case ast.Call(_, [ast.Name(name)]) if own := [
                    *filter(None, figures[self.terms[name]])
                ]:
                    values, errors = zip(*own, strict=True)
                    return Figure(math.fsum(values), math.hypot(*errors))
                case ast.Name(name) if one := figures[term := self.terms[name]][
                    row * (term in self.each)
                ]:
                    return one
            raise LookupError

        try:
            sides = [figure(side) for side in (self.tree.left, *self.tree.comparators)]
        except (LookupError, ArithmeticError):
            return None
        if any(math.isnan(side.value) for side in sides):
            return None
        return all(map(self._compares, self.tree.ops, sides, sides[1:]))

    def _compares(self, sign: ast.cmpop, left: Figure, right: Figure) -> bool:
        gap, error = left.value - right.value, math.hypot(left.error, right.error)
        # Two printed values are equal or not: only what is worked out can be off by rounding.
        nodes = [type(node) for node in ast.walk(self.tree)]
        slack = 2 * error * (ast.BinOp in nodes or ast.Call in nodes)
        sides = self.tree.left, *self.tree.comparators
        if not error and isinstance(sign, ast.Eq) and any(isinstance(s, ast.Name) for s in sides):
            slack = 0.5  # a currency with no decimals rounds to the whole
        is_level = abs(gap) <= slack + 1e-12 * abs(left.value)
        return _COMPARISONS[type(sign)](0 if is_level else gap, 0)


def parse_checks(checks: str | Iterable[str] | None, fields: Sequence[Field]) -> tuple[Check, ...]:
    is_list = isinstance(checks, Iterable) and not isinstance(checks, str)
    texts: list[Any] = [] if checks is None else list(checks) if is_list else [checks]
    if not all(isinstance(text, str) for text in texts):
        raise SchemaError(f"checks are a list of strings; got {checks!r}. {_EXAMPLE}")
    if len(texts) > MAX_CHECKS:
        raise SchemaError(f"{len(texts)} checks is past the limit of {MAX_CHECKS}. Keep fewer.")
    return tuple(_Parser(text, fields).check() for text in dict.fromkeys(texts))


def _plain(text: str) -> str:
    return name_key(text.translate(_SIGNS))


class _Parser:
    def __init__(self, text: str, fields: Sequence[Field]) -> None:
        self.text, self.fields = text, {field.name: field for field in fields}
        terms = [Term(field.name) for field in fields]
        terms += [Term(field.name, one.name) for field in fields for one in field.fields or ()]
        self.known: dict[str, list[Term]] = {}
        for term in terms:
            self.known.setdefault(_plain(".".join(filter(None, term))), []).append(term)
        self.terms: dict[str, Term] = {}
        self.each: set[Term] = set()

    def check(self) -> Check:
        if len(self.text) > MAX_CHARACTERS:
            raise self._error(f"it is past the limit of {MAX_CHARACTERS} characters. Split it.")
        names = "|".join(map(re.escape, sorted(self.known, key=len, reverse=True)))
        known = rf"(?P<term>{names})(?![\w.]| ?\()|(?P<call>(?:sum|count) ?\()"
        pattern = rf"(?<![\w.])(?:{known}|(?P<date>\d{{4}}-\d\d-\d\d)|[^\W\d][\w .]*)"
        source = re.sub(r"(?<![<>!=])=(?!=)", "==", re.sub(pattern, self._name, _plain(self.text)))
        try:
            tree = ast.parse(source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._error(f"it cannot be read. {_EXAMPLE}") from None
        if not isinstance(tree, ast.Compare) or any(
            type(op) not in _COMPARISONS for op in tree.ops
        ):
            raise self._error(f"it compares nothing. {_EXAMPLE}")
        for side in (tree.left, *tree.comparators):
            self._visit(side)
        if not self.terms or len({term.field for term in self.each}) > 1:
            raise self._error("it must name a field, and at most one list outside sum().")
        return Check(self.text, tree, self.terms, frozenset(self.each))

    def _name(self, found: re.Match[str]) -> str:
        if found["call"]:
            return found[0]
        if found["date"]:
            try:
                return str(datetime.date.fromisoformat(found[0]).toordinal())
            except ValueError:
                raise self._error(f"{found[0]} is no date. Write year-month-day.") from None
        if not found["term"]:
            word = found[0].strip()
            raise self._error(
                f'"{word}" is not one of the fields asked for.{suggestion(word, self.known)}'
            )
        name = f"t{len(self.terms)}"
        self.terms[name], *others = self.known[found[0]]
        if others:
            raise self._error(f'"{found[0]}" names two fields, since case is ignored. Rename one.')
        return name

    def _visit(self, node: ast.expr) -> None:
        match node:
            case ast.Constant(int() | float()):
                pass
            case ast.UnaryOp(ast.USub(), operand):
                self._visit(operand)
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                self._visit(left)
                self._visit(right)
            case ast.Call(ast.Name("count"), [ast.Name(name)], []) if self._is_list(name):
                pass
            case ast.Call(ast.Name("sum"), [ast.Name(name)], []) if self._is_list(name):
                self._figure(name)
            case ast.Name(name) if name in self.terms:
                self.each.update([self._figure(name)] * self._is_list(name))
            case _:
                raise self._error(
                    "it may hold fields, numbers, + - * /, brackets, and sum or count of a list."
                )

    def _is_list(self, name: str) -> bool:
        return name in self.terms and self.fields[self.terms[name].field].many

    def _figure(self, name: str) -> Term:
        term = self.terms[name]
        if term.column is None and (columns := self.fields[term.field].fields):
            example = f"{term.field}.{columns[-1].name}"
            raise self._error(f'"{term.field}" holds records. Name a column, as in "{example}".')
        return term

    def _error(self, problem: str) -> SchemaError:
        return SchemaError(f'check "{self.text[:80]}": {problem}')
