"""The values of one document, at the document's own offsets."""

import re
from dataclasses import replace
from functools import cached_property

from genie.normalize.conventions import Context, Conventions
from genie.normalize.date_parts import iso
from genie.normalize.labels import label_kinds
from genie.normalize.languages import LANGUAGES, function_words
from genie.normalize.masking import Mention
from genie.normalize.phrases import fold
from genie.normalize.plausibility import is_plausible
from genie.normalize.reader import NUMERIC, Reader
from genie.normalize.repairs import Repaired

# Where a mail goes on to an earlier one, whose "tomorrow" was another day.
_EARLIER_MAIL = re.compile(
    r"""^[ \t]{0,8} (?:
        > | -{2,80} \s? (?:original|forwarded|urspr|weitergel|message\s[dt]|mensaje)
        | begin\sforwarded | .{0,200} \s (?:wrote|a\sécrit|escribió|schrieb\s.{0,100}) \s? : \s*$
    ) | \S \s{0,8} \n\r?\n [ _\-\r\n]{0,80} (?:from|von|de) \s? : .{0,200} \n
        (?:.{0,200}\n){0,2}? (?:sent|date|gesendet|envoyé|enviado) \s? :""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_MAX_DURATION = 200


class Normaliser:
    """Reads the values of one document, by the conventions given or else by its own."""

    def __init__(self, text: str, conventions: Conventions = Conventions()) -> None:  # noqa: B008
        self.text = text
        self.conventions = conventions
        self._others: dict[Conventions, Normaliser] = {}

    def mentions(self, kind: str) -> list[Mention]:
        """Every value of a kind in the document, in order."""
        found = [self._repaired.restored(mention) for mention in self._reader.mentions(kind)]
        if kind != "date" or self._dated_end == len(self.text):
            return found
        undated = self._with(reference_date=None).mentions(kind)
        own = [mention for mention in found if mention.end <= self._dated_end]
        return own + [mention for mention in undated if mention.end > self._dated_end]

    def read(self, start: int, end: int, kind: str) -> Mention | None:
        """The whole value that the quote `text[start:end]` holds or is part of.

        None if there is none, or several different ones, or it cannot be read with certainty.
        """
        return self._read(start, end, kind, is_typed=True)

    def read_or_assume(self, start: int, end: int, kind: str, locale: str | None) -> Mention | None:
        """As `read`, but a value that the document leaves open is read as `locale` writes."""
        mention = self.read(start, end, kind)
        if not (locale and mention and len(mention.readings) > 1):
            return mention
        return self._with(locale=locale).read(start, end, kind)

    def is_plausible(self, start: int, end: int, kind: str) -> bool:
        """Whether a quote is read as this kind, or may be of it though it cannot be read.

        A range and "on delivery" may be dates. "571.04" is no date, and "20%" no amount.
        """
        offset = self._repaired.offset
        return is_plausible(self._context, offset(start), offset(end), kind)

    def auto(self, label: str, start: int, end: int) -> tuple[str, Mention] | None:
        """The kind and the value, where the label and the quote both say that it is one."""
        # A label is too little to make a number of "3/4" or "half".
        reads = ((k, self._read(start, end, k, k not in NUMERIC)) for k in label_kinds(label))
        found = [(kind, mention) for kind, mention in reads if mention]
        for kind, mention in found:
            # A label that asks for a date and a time must not lose either.
            rivals = [m for other, m in found if {kind, other} == {"date", "time"}]
            if not rivals and self._is_all(start, end, kind, mention):
                return kind, mention
        return None

    @cached_property
    def _repaired(self) -> Repaired:
        return Repaired(self.text)

    @cached_property
    def _context(self) -> Context:
        return Context(self._repaired.text, self.conventions)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._context)

    @cached_property
    def _dated_end(self) -> int:
        """Where the reference date stops being the day that "today" means."""
        earlier = self.conventions.reference_date and _EARLIER_MAIL.search(self.text)
        return earlier.end() if earlier else len(self.text)

    def _with(self, **conventions: str | None) -> "Normaliser":
        changed = replace(self.conventions, **conventions)
        return self._others.setdefault(changed, Normaliser(self.text, changed))

    def _read(self, start: int, end: int, kind: str, is_typed: bool) -> Mention | None:
        if kind == "date" and self._dated_end < min(end, len(self.text)):
            return self._with(reference_date=None)._read(start, end, kind, is_typed)
        offset = self._repaired.offset
        mention = self._reader.read(offset(start), offset(end), kind, is_typed)
        return mention and self._repaired.restored(mention)

    def _is_all(self, start: int, end: int, kind: str, mention: Mention) -> bool:
        """Whether the quote is the value and little else."""
        rest = f"{self.text[start : mention.start]} {self.text[mention.end : end]}"
        for unit in (mention.unit or "").split():
            rest = rest.replace(unit, " ", 1)
        rest = fold(rest)
        if kind in NUMERIC:
            around = fold(self.text[max(0, mention.start - 2) : mention.end])
            if not mention.unit and re.fullmatch(r"\d{9,}", self.text[start:end].strip()):
                return False  # a tax or account number
            if kind == "amount" and self.read(start, end, "duration"):
                return False
            if re.search(r"\d", rest) or re.search(r"(?<![\d.,'\s])\s?0\d|^\s*0\d|\w-\d", around):
                return False
        if kind in ("date", "time"):  # either is often quoted with the other
            other = self.read(start, end, "time" if kind == "date" else "date")
            if other and (other.end <= mention.start or mention.end <= other.start):
                rest = rest.replace(fold(self.text[other.start : other.end]), " ", 1)
        common = function_words(LANGUAGES)
        return sum(word not in common for word in re.findall(r"\w+", rest)) <= 1


def kinds_of(value: str) -> tuple[str, ...]:
    """The kinds whose canonical form a string has."""
    if re.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", value):
        return NUMERIC
    if re.fullmatch(r"(?:[01][0-9]|2[0-3])(?::[0-5][0-9]){1,2}", value):
        return ("time",)
    if parts := re.fullmatch(r"(?:([0-9]{4})|-)-([0-9]{2})(?:-([0-9]{2}))?", value):
        year, month, day = (None if part is None else int(part) for part in parts.groups())
        return ("date",) if iso(year, month or 0, day) else ()
    if len(value) < _MAX_DURATION and re.match(r"[0-9.]+ \w", value):
        found = Normaliser(value, Conventions("en")).mentions("duration")
        # "2 year" names a duration as plainly as "2 years" does.
        if found and (found[0].start, found[0].end) == (0, len(value)):
            return ("duration",)
    return ()
