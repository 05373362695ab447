"""The languages whose grammar of values is read, and which of them a text is in."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from genie.normalize.phrases import fold, is_hangul

# The libraries list no function words. These tell languages apart and are never units.
_MAIN = {
    "en": "the of and to in is are was were for on at by with from this that will be it we you "
    "a an as or has have shall not within until",
    "de": "der die das und ist sind von vom bis zum zur mit fur den dem des am um im wir nicht "
    "wird auf bei uhr in an was betragt",
    "fr": "le la les de des du et est sont pour dans au aux avec nous vous sur par que en a il ce",
    "es": "el la los las de del y es son para por con en que al se hasta a su",
    "pl": "i w z na do od jest sie nie oraz dla przez za o po to ze wynosi",
    "ru": "и в с на по до от не за для что о",
    "ko": "",
}
# The vocabulary of these is loaded only for a text that shows two words of their own. Receipts
# have no sentences, so their commonest nouns are here too.
_FURTHER = {
    "it": "il la le di del della delle dei che per con non sono alla alle nel dal entro gli "
    "fattura totale importo scadenza consegna contanti grazie imponibile pagamento al "
    "allo nella nelle sul sulla degli dalla anche questo questa sono essere",
    "pt": "de da do dos das em no na ao que para por com nao sao ate pelo pela foi voce seu "
    "sua fatura obrigado obrigada vencimento pagamento troco os aos pelos "
    "nas nos seus suas mais muito tambem estao ficou valor",
    "nl": "de het van en op is in te voor met niet zijn wordt naar bij wij uw ik dat aan tot "
    "binnen factuur totaal bedrag btw betalen "
    "ook deze maar wel geen vanaf sinds",
    "sv": "och att av for med till den det pa som ar inte vi fran ska har senast summa moms "
    "belopp betala kvitto eller vid efter",
    "da": "og af til med den det pa som er ikke vi fra skal har belob moms betale",
    "nb": "og av til med den det pa som er ikke vi fra skal har belop mva betale",
    "fi": "ja ei etta tai ovat seka mukaan lasku yhteensa alv erapaiva kiitos",
    "cs": "na se je do za od ze pro nebo jsou bude dne ktery jsme celkem dph castka splatnosti",
    "hr": "na se je za od do su biti ili koji sto racun ukupno pdv iznos",
    "hu": "az es hogy nem vagy szamla osszesen afa fizetendo",
    "ro": "si de la cu pe din pentru este sunt care factura plata",
    "tr": "ve ile icin bu olarak olan kadar veya toplam tarih kdv tutar fatura nakit "
    "sayin odeme tarihi",
    "id": "dan yang untuk dengan dari ini itu pada tidak kami anda jumlah tunai kembali harga "
    "pajak terima kasih tanggal bayar",
    "vi": "va cua cho voi khong duoc trong tong tien ngay",
    "uk": "і та що від для на до або це є сума рахунок грн",
}
# A letter that no main language has counts as one such word.
_LETTERS = {"pt": "ãõ", "tr": "ığİ", "sv": "å", "cs": "řěů", "hu": "őű", "ro": "ățș", "uk": "їє"}
LANGUAGES = tuple(_MAIN)
SUPPORTED = (*_MAIN, *_FURTHER)
# Other languages' words that are English too. It takes two of them to point to a language.
_ALSO_ENGLISH = re.compile(
    "am|ago|once|cents?|set|die|den|son|las|los|del|pour|par|con|im|um|do|ten|tag|elf|lip|seize"
    "|media|anterior|premiere?|mil|mars|mayo|sam|dim|dom|sob|mit|fur|bis|est"
    "|el|al|la|en|na|po|per|non|no|com|ate|van|met|op|tot|dat|med|till|det|moms|pro|care|este|dan"
    "|sto|cho|tong|yang|att|valor|vid|nos|nas|os|fran|summa|ili|din|az|ve|ja|pa|ar|er|av|af|pe|cu|si|va|te|di|da|em|ao|bu|ei|vi|og|je|ik|uw"
)


@cache
def function_words(languages: tuple[str, ...]) -> frozenset[str]:
    words = _MAIN | _FURTHER
    return frozenset(fold(" ".join(words.get(name, "") for name in languages)).split())


def detect(text: str, value_words: Callable[[], dict[str, list[str]]]) -> dict[str, int]:
    """The languages that a text shows, the likeliest first, and how many words show each.

    value_words: the main languages that have each word for a value.
    """
    counts = Counter(re.findall(r"[^\W\d]+", fold(text)))
    marked = {name for name, letters in _LETTERS.items() if any(one in text for one in letters)}
    further = [n for n in _FURTHER if len(_own_words(n) & counts.keys()) + (n in marked) > 1]
    candidates = (*LANGUAGES, *further)
    common = function_words(candidates)
    scores: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    for word, count in counts.items():
        owners = _by_script(word) or value_words().get(word, [])
        if word in common and (word.isascii() or further):
            owners = [n for n in candidates if word in function_words((n,)) and len(word) > 1]
        is_weak = _ALSO_ENGLISH.fullmatch(word)
        weight = 1 if is_weak else count * (6 if len(owners) == 1 else 2)
        scores.update(dict.fromkeys(owners, weight))
        shown.update(owners)
    floor = max([2, *scores.values()]) / 2
    ranked = sorted(candidates, key=lambda language: -scores[language])
    return {language: shown[language] for language in ranked if scores[language] > floor}


@cache
def _own_words(language: str) -> frozenset[str]:
    words = function_words((language,)) - function_words(LANGUAGES)
    return frozenset(word for word in words if not _ALSO_ENGLISH.fullmatch(word))


def _by_script(word: str) -> list[str]:
    if "а" <= word[0] <= "я":
        return ["ru"]
    if is_hangul(word[0]):
        return ["ko"]
    return ["de"] if "tausend" in word or "hundert" in word else []
