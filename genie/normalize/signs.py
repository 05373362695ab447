"""Whether a number is negative.

Dashes also open the items of a list, join ranges and part a label from its value, and brackets
also hold asides. What stands on either side, and how the lines nearby are set, tells which.
"""

import re
from dataclasses import dataclass, replace

from genie.normalize.masking import Mention, View
from genie.normalize.phrases import pattern

_NEARBY = 200
_WORDS = "minus|negative|минус|마이너스|영하"
_ANY_SIGN = re.compile(f"[-(△▲]|{_WORDS}")
_MINUS_WORD = re.compile(rf"(?:\b(?:{_WORDS})\s|[△▲])\Z")
_CELL_START = pattern(r"(?: \A | [\n\r\f\t|] | [ ]{2} | \.{3} ) [ *]{0,8} \Z")
_LINE_START = re.compile(r"(?:\A|[\n\r\f])[ \t]{0,24}\Z")
_CELL_END = pattern(r"[.;*]? (?: [ ]{0,8} (?:[\n\r\f\t|]|\Z) | [ ]{2} )")
_LINE_END = re.compile(r" {0,8}(?:\r?\n(?![a-z])|\Z)")
# An aside cannot follow these, and nor can a dash that parts a label from its value.
_VALUE_NEXT = pattern(r"""
    (?: [:=] | \b (?: of | was | were | is | are | to | at | from | de | von | betragt | fue )\s )
    [ \xa0\t]{0,8} \Z
""")
_DEDUCTION = pattern(r"""
    \b (?: discount | disc | rebate | round\w* | adj\w* | coupon | voucher | promo\w* | savings?
         | less | credit | refund\w* | change | rabatt?\w* | skonto | gutschrift | remise | korting
         | descuento | sconto | desconto | diskon | скидка ) \b [^\n\t]{0,24} \Z
""")
_ACCOUNT = pattern(r"""
    \b (?: balance | (?:sub)?total | net | loss | profit | income | earnings | variance | result
         | due | amount | paid | payments? | saldo | solde ) \W{0,3} \Z
""")
_SEPARATOR = re.compile(r"(?<=[^\W\d]|_) - (?=\S)")
_COLON_DASH = re.compile(r": ?- ?[^\W\d_C]")
_BULLET = re.compile(r"^[ \t]*-(?: ?[^\W\d_C]|(?P<figure> ?C?_* ?\d))", re.MULTILINE)
_FIGURE_BEFORE = re.compile(r"[\d%)] {1,2}\Z")
_FIGURE_NEXT = re.compile(r" ?(?:C_* ?)?\(?\d")
_OPENING = re.compile(r"\( ?\Z")
_CLOSING = re.compile(r"[ \t]?\)")


def signed(view: View, number: Mention, first: int, last: int, money: bool) -> Mention:
    """The number with its sign. `first` and `last` take in the currency on either side."""
    if not _ANY_SIGN.search(view.folded, max(0, first - 9), last + 2):
        return number
    place = _Place(view, number.start, number.end, first, last, money)
    span = place.leading() or place.trailing() or place.brackets()
    if span is None:
        return replace(number, readings=()) if place.is_in_doubt() else number
    negated = tuple(f"-{value}" if value.strip("0.") else value for value in number.readings)
    return Mention(*span, negated, number.unit)


@dataclass(frozen=True)
class _Place:
    """Where a number stands. Each test gives the span of the number with its sign, or None."""

    view: View
    start: int
    end: int
    first: int
    last: int
    money: bool

    def leading(self) -> tuple[int, int] | None:
        folded = self.view.folded
        if word := _MINUS_WORD.search(folded, max(0, self.first - 9), self.first):
            is_sign = word[0] not in "△▲" or re.search("[぀-ヿ一-鿿]", self._nearby(folded))
            return (word.start(), self.end) if is_sign else None
        for at in (self.start, self.first):
            dash = at - 1 - (folded[max(0, at - 1) : at] in (" ", "\xa0"))
            if dash >= 0 and folded[dash] == "-":
                is_minus = self._is_stuck_minus if dash == at - 1 else self._is_spaced_minus
                return (dash, self.end) if is_minus(dash) else None
        return None

    def _is_stuck_minus(self, dash: int) -> bool:
        mask = self.view.mask
        if dash > self.first or self.view.text[dash] == "−":  # "$-40"
            return not re.search(r"\d\Z", mask[max(0, dash - 1) : dash])
        if re.search(r"[\w)%.,/-]\Z", mask[max(0, dash - 1) : dash]):
            return False
        if self.view.text[dash] == "—" == self.view.text[self.last : self.last + 1]:
            return False
        if self._before(_LINE_START, dash) and not _CELL_END.match(mask, self.last):
            return not any(not item["figure"] for item in _BULLET.finditer(self._nearby(mask)))
        return not self._is_colon_dash(dash)

    def _is_spaced_minus(self, dash: int) -> bool:
        mask, lead = self.view.mask, min(dash, self.first)
        if self._before(_FIGURE_BEFORE, lead) or self._before(re.compile(r"[\d-]\Z"), lead):
            return False  # a range or a subtraction
        if self.view.text[dash] == "−":
            return True
        if self._before(_LINE_START, lead):
            is_list = len(_BULLET.findall(self._nearby(mask))) > 1
            return (
                (self._has_cents or dash == 0)
                and not is_list
                and bool(_CELL_END.match(mask, self.last))
            )
        if mask[dash - 1] == ":" or self._is_colon_dash(dash):
            return False
        if self._before(_CELL_START, lead) or self._before(_VALUE_NEXT, lead):
            return not self._has_separators(dash, r"(?:\t| {2})- [^\W\d_C]")
        return self._before(_DEDUCTION, lead) and not self._has_separators(dash, _SEPARATOR)

    def _is_colon_dash(self, dash: int) -> bool:
        """As in "Name:- Asha" and "Total:-500"."""
        is_after_colon = self.view.mask[max(0, dash - 2) : dash].strip().endswith(":")
        return is_after_colon and bool(_COLON_DASH.search(self._nearby(self.view.mask)))

    def _has_separators(self, dash: int, form: str | re.Pattern[str]) -> bool:
        """Whether dashes nearby part other labels from their values."""
        found = re.compile(form).finditer(self.view.mask, max(0, dash - _NEARBY), dash + _NEARBY)
        others = (one.start() for one in found if not one.start() <= dash < one.end())
        return any(not self._before(_DEDUCTION, at) for at in others)

    def trailing(self) -> tuple[int, int] | None:
        mask, text = self.view.mask, self.view.text
        for at in (self.end, self.last):
            if mask[at : at + 2] == " -" and self._has_cents and _LINE_END.match(text, at + 2):
                return self.start, at + 2
            if mask[at : at + 1] != "-" or text[at] == "—" or mask[at + 1 : at + 2] == "-":
                continue
            is_last = _CELL_END.match(mask, max(at + 1, self.last))
            if self._has_cents:
                is_flag = re.match(r"[A-Z]\b|\W|\Z", text[at + 1 : at + 3]) or at < self.last
                is_minus = bool(is_flag) and not (
                    at == self.last and _FIGURE_NEXT.match(mask, at + 1)
                )
            else:  # Japanese invoices close "¥5,000-" with a dash, as Indian ones do with "/-".
                is_closed = self.first < self.start and mask[self.first : self.first + 1] == "C"
                is_closed = is_closed or "円" in text[self.end : at + 2] or mask[self.start] == "0"
                is_set_off = self._before(_CELL_START, self.first) or self._before(
                    _VALUE_NEXT, self.first
                )
                is_minus = bool(is_last) and not is_closed and (is_set_off or self._has_mark)
            return (self.start, at + 1) if is_minus else None
        return None

    def brackets(self) -> tuple[int, int] | None:
        if not (span := self._bracketed()):
            return None
        mask, (opening, closing) = self.view.mask, span
        if re.search(
            r"N_*\s?(?:C_*\s?)?\Z|[^\W\d_] ?C__+\s\Z", mask[max(0, opening - 60) : opening]
        ):
            return None  # "Six Hundred Dollars ($600)"
        if self.first < opening or closing < self.last:  # "$(790)"
            return span if opening - self.first < 6 else None
        is_last = _CELL_END.match(mask, closing)
        is_sum = self._has_mark or self._is_priced or not mask[self.start : self.end].isdecimal()
        if self._before(_CELL_START, opening):
            is_counted = self._before(_LINE_START, opening) and not _LINE_END.match(mask, closing)
            is_value = self._has_mark or self._is_priced or (self.money and not is_counted)
            is_set_off = is_last or (self._has_mark and _FIGURE_NEXT.match(mask, closing))
            return span if is_value and is_set_off else None
        if self._before(_VALUE_NEXT, opening):
            # "Steps: (1) sign" counts, and "Tel: (020) 555" dials.
            is_value = self._has_mark or (self.money and (is_sum or bool(is_last)))
            return span if is_value else None
        if not self.money:
            return None
        if self._before(_FIGURE_BEFORE, opening):  # a row of figures, or "£160 ($200)"
            return span if self._has_mark and not self._is_priced and self._is_in_row else None
        is_account = self._before(_ACCOUNT, opening) or self._before(_DEDUCTION, opening)
        is_plain = self._has_mark and not self._is_priced
        return span if self._is_in_row and ((is_account and is_sum) or is_plain) else None

    def is_in_doubt(self) -> bool:
        """Whether brackets that end a short line may hold a loss as well as an aside."""
        span = self._bracketed()
        if not (span and self.money and self._has_cents and self._is_in_row):
            return False
        return not re.search(r"[\dNC]_*\s?\Z", self.view.mask[max(0, span[0] - 24) : span[0]])

    def _bracketed(self) -> tuple[int, int] | None:
        mask = self.view.mask
        opening = _OPENING.search(mask, max(0, self.start - 2), self.start)
        opening = opening or _OPENING.search(mask, max(0, self.first - 2), self.first)
        closing = _CLOSING.match(mask, self.end) or _CLOSING.match(mask, self.last)
        return (opening.start(), closing.end()) if opening and closing else None

    @property
    def _is_in_row(self) -> bool:
        """Whether the line is a label and figures, and no sentence."""
        mask = self.view.folded
        label = mask[max(0, self.first - 80) : self.first].rpartition("\n")[2]
        rest = self.view.mask[self.last : self.last + 80].partition("\n")[0]
        return len(re.findall(r"[^\W\d]{2,}", label)) < 6 and not re.search(r"[a-z]|\.(?!\d)", rest)

    @property
    def _is_priced(self) -> bool:
        return (self.first, self.last) != (self.start, self.end)

    @property
    def _has_mark(self) -> bool:
        return bool(re.search(r"\d[.,' \xa0]\d|^\.\d", self.view.mask[self.start : self.end]))

    @property
    def _has_cents(self) -> bool:
        return bool(re.search(r"[.,](?:\d\d?|\d{4,})\Z", self.view.mask[self.start : self.end]))

    def _before(self, form: re.Pattern[str], at: int) -> bool:
        return bool(form.search(self.view.folded, max(0, at - 40), at))

    def _nearby(self, text: str) -> str:
        return text[max(0, self.start - _NEARBY) : self.end + _NEARBY]
