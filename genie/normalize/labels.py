"""The kinds of value that a field's label asks for."""

import re

from genie.normalize.phrases import fold

_CUES = {
    "date": "date dated day deadline birthday dob born expiry expiration expires due issued when "
    "since until datum fecha data termin дата срок 날짜",
    "time": "time hour when uhrzeit heure hora godzina время 시간",
    "duration": "duration term terms period length time tenure notice warranty validity runtime "
    "dauer laufzeit duree duracion plazo okres срок 기간",
    "amount": "amount total subtotal sum price cost fee charge tax vat gst balance salary wage "
    "rent revenue income profit loss budget discount deposit payment paid pay due tip cash "
    "change fare premium value refund fine penalty compensation betrag summe preis montant prix "
    "importe precio kwota cena suma сумма цена итого 금액 가격 합계",
    "number": "quantity qty count age weight height width length depth area volume distance rate "
    "percent percentage score rating population capacity temperature anzahl menge quantite "
    "cantidad ilosc liczba количество 수량",
}
_KINDS = {kind: frozenset(fold(cues).split()) for kind, cues in _CUES.items()}
_QUESTIONS = {
    "how many": ("number",),
    "number of": ("number",),
    "no of": ("number",),
    "num of": ("number",),
    "how old": ("number",),
    "how much": ("duration", "amount"),
    "how long": ("duration",),
    "what time": ("time",),
}
_IDENTIFIER = re.compile(
    r"\b(?:number|no|nr|num|id|identifier|code|ref|reference|phone|telephone|fax|zip|postcode"
    r"|version|iban|sku|serial|name|address|nummer|numero|numer|номер|번호)s?$|#$"
)


def label_kinds(label: str) -> tuple[str, ...]:
    """The kinds that a label or question names; none for an identifier."""
    words = re.findall(r"[^\W\d]+|#", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)))
    phrase = " ".join(words)
    if re.match(r"(?:who|whom|whose|where|why)\b", phrase):
        return ()
    for opening, kinds in _QUESTIONS.items():
        if re.match(rf"(?:(?:what is |what s )?(?:the )?(?:total )?|at |for ){opening}\b", phrase):
            return () if "number of the" in phrase else kinds
    # The head of "number on the tax form" comes before its preposition.
    head = re.split(r" (?:of|on|for|in|de|du|del) ", phrase)[0]
    if _IDENTIFIER.search(head):
        return ()
    stems = {*words, *(word.removesuffix("s") for word in words)}
    return tuple(kind for kind, cues in _KINDS.items() if stems & cues)
