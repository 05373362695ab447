"""The words of a quote that its value leaves unread, and whether they make it another value.

Most are harmless ("on", "a fee of"). Number, unit and calendar words are not: with one of them
unread, the part that was read would pass for the whole.
"""

import re
from dataclasses import dataclass
from datetime import date

from genie.normalize import times
from genie.normalize.cldr import DOUBTFUL
from genie.normalize.conventions import Context
from genie.normalize.masking import Mention, View
from genie.normalize.phrases import is_hangul, pattern
from genie.normalize.terms import terms

_OPERATOR_BEFORE = pattern(r"""
    (?: \b (?: (?:half|root|square|cube)\sof | twice | thrice | double | triple | point | baker's
             | (?:mitad|doble|triple|partes?|raiz(?:\scuadrada)?) \s de
             | (?P<vague> couple(?:\sof)? | few | several | many | un[oa]s\scuant[oa]s
                       | vari[oa]s | par\sde )
        ) \s | △ ) \W? \Z
""")
_OPERATOR_AFTER = pattern(r"""
    \s (?: (?:grand|below) (?!\s\w) | squared | cubed | [a-z]{1,9}illions? | negativos? | menos\s\w+
         | al\s(?:cuadrado|cubo) | m[dm][dep] | lucas | wan | 반 | bill\. | arab | l\srupees
         | mm(?:usd|eur) | de\smiles
         | (?:[a-z]+\s){0,2}? (?: and\san?\s\w+ \W*\Z | and\sa\s(?:half|quarter|dime|nickel)
                                | y\s(?:(?:un\s)?cuarto|medi[oa]|pico|tant[oa]s) ) ) (?!\w)
""")
_HALF = re.compile(r"\b(?:mezz[oa]|mei[oa]|halvt?|pul|bucuk|setengah|jumatate|puoli|ruoi)\b|半")
_KOREAN_NUMERAL = re.compile(
    r"(?<![가-힣])[일이삼사오육칠팔구]?경 \||\|(?:경|[일이삼사오육칠팔구]{2,})$"
)
_OLD_SCALE = re.compile(r"\s(?:score|gross)\b")
_SPELT_SCALE = re.compile("hundred|thousand|mil|bil|do[cz]en|cientos")
_LETTER_SCALE = re.compile(r"\s?[bt]\b")
_SHIFT_BEFORE = pattern(r"""
    (?: [DEWP]_*+ '? | \beve | vispera ) \s ~
    (?: after|before|from|following|prior|since|of|despues|antes|X_*+\sal?|(?<=vispera\s)del? ) \b
""")
_MONTH_OF = re.compile(r"\bmonth of \Z")
_TIME_SHIFT = pattern(r"(?P<unit>D_*+) \s ~ (?:after|before|past|to|prior|despues|antes) \b")
_SHIFT_AFTER = pattern(r"의? ~ (?: (?:전|다음|이튿)\s?날 | 익일 | 전일 )")
_OTHER_CALENDAR = pattern(r"""
    (?: 음력 | 기원전 | 단기 | \b(?:lunar|hijri) ) \W{0,3} \|
    | \| \W{0,3} (?: b\.?\s?c\.?(?:e\.?)? | a\.\s?(?:de\s)?c\. | antes\sde\scristo | 음력 ) (?!\w)
""")
_PART_OF_PERIOD = pattern(r"\bD__\b | \bthis\stime\b | (?:[일날절]|째\s?주) ~ (?:\||\Z)")
_OTHER_MONTH = pattern(r"""
    M_*+ \.? ~ (?:[,/&-]|or|to|and|through|[ayo]) ~ \| | \| ~ (?:[/&-]|or|to|and|[ayo]) ~ M
""")
_PART_OF_HOUR = re.compile(r"\b(?:hal[fv]|quarter|cuarto|kwart|kvart|pul|setengah)(?: \w+)? \Z")
_MEALS = re.compile(r"\b(?:dinner|supper|cena|cenar)\b")


@dataclass(frozen=True)
class Quote:
    """A quote at `view.text[start:end]`, and the value that was read from it."""

    view: View
    start: int
    end: int
    value: Mention

    def unread(self, text: str) -> tuple[str, str]:
        """What stands before the value and after it, in the view's mask or its folded text."""
        return text[self.start : self.value.start], text[self.value.end : self.end]

    def is_altered(self, kind: str, context: Context) -> bool:
        if not "".join(self.unread(self.view.folded)).strip():
            return False
        if kind == "date":
            return self._is_other_date() or self._is_other_weekday()
        return self._is_other_time() if kind == "time" else self._is_other_count(context)

    def _is_other_count(self, context: Context) -> bool:
        """As in "half of 10", "five grand", "$5 (in thousands)" and "a month and a bit"."""
        view, value = self.view, self.value
        before, after = self.unread(view.folded)
        if _HALF.search(f"{before} {after}") or _KOREAN_NUMERAL.search(f"{before}|{after}"):
            return True
        unread = terms(f"{before[-40:]} {after[:40]}", context)
        if any(term.role == "N" and term.end - term.start > 5 for term in unread):  # "dosmil"
            return True
        operator = _OPERATOR_BEFORE.search(before)
        if operator and (not operator["vague"] or _SPELT_SCALE.match(view.folded, value.start)):
            return True
        if view.mask[value.start] == "N" and not value.unit and _OLD_SCALE.match(after):
            return True
        is_priced = "C" in view.mask[self.start : self.end]
        if _OPERATOR_AFTER.match(after) or (is_priced and _LETTER_SCALE.match(after)):
            return True
        # Korean scale words are also syllables of common words, and "cent" may be the unit.
        return any(
            term.role == "S"
            and not is_hangul(after[term.start])
            and view.text[value.end + term.start : value.end + term.end] not in (value.unit or "")
            for term in terms(after[:40], context)[:4]
        )

    def _is_other_time(self) -> bool:
        """As in "an hour before noon", or with a part of the day that the hour is not in."""
        view = self.view
        before, after = self.unread(view.folded)
        shift = _TIME_SHIFT.search(view.mask, self.start, self.value.start)
        is_shifted = shift and view.value(shift, "unit")[0] in ("hour", "minute", "second")
        if is_shifted or _PART_OF_HOUR.search(before) or self._unread_marks(DOUBTFUL):
            return True
        periods = [
            view.meanings[at]
            for at in self._unread_marks("P")
            if not view.folded.startswith("am", at) and not view.folded.endswith("good ", 0, at)
        ]
        periods += ["pm"] if _MEALS.search(f"{before} {after}") else []
        return not all(times.may_be_in(self.value.readings, period) for period in periods)

    def _is_other_date(self) -> bool:
        """As in "the eve of 4 July", "March or April 2028" and "15 March 1600 BC"."""
        before, after = self.unread(self.view.mask)
        words = self.unread(self.view.folded)
        is_shifted = _SHIFT_BEFORE.search(before) and not _MONTH_OF.search(words[0])
        if is_shifted or _SHIFT_AFTER.match(words[1]):
            return True
        if _OTHER_CALENDAR.search("|".join(words)) or _OTHER_MONTH.search(f"{before}|{after}"):
            return True
        own = self.view.mask[self.value.start : self.value.end]
        units = {self.view.meanings[at][0] for at in self._unread_marks("DE")}
        if own.rstrip("_") == "R" and (units & {"week", "fortnight"}):
            return True  # "a week tomorrow"
        if len(self.value.readings[0]) == 10 or self.value.readings[0].startswith("--"):
            return False
        # "Founders' Day next year" is a day, and not the year.
        names_day = any(map(_PART_OF_PERIOD.search, (f"{before}|{after}", words[0])))
        return "W" in before + after or "week" in units or (own[0] == "R" and names_day)

    def _is_other_weekday(self) -> bool:
        """As in "in three days, on Friday", if they disagree. A named date outweighs a weekday."""
        own = self.view.mask[self.value.start : self.value.end]
        if "M" in own or "월" in own or not re.search("[DEFR]", own):
            return False
        days = {date.fromisoformat(day).weekday() for day in self.value.readings if len(day) == 10}
        return bool(days and {self.view.meanings[at] for at in self._unread_marks("W")} - days)

    def _unread_marks(self, roles: str) -> list[int]:
        """Where the unread phrases with these roles start."""
        return [
            at
            for at in range(self.start, self.end)
            if self.view.mask[at] in roles and not self.value.start <= at < self.value.end
        ]
