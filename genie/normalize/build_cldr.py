"""Write cldr.json from the installed Babel: `python -m genie.normalize.build_cldr`."""

import json
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

import regex
from babel import Locale, core, localedata

from genie.normalize import vocabulary
from genie.normalize.cldr import DOUBTFUL, LONGEST, TABLE
from genie.normalize.phrases import Entry


def _entries(locale: Any) -> Iterable[Entry]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            yield from ((word, "M", n) for n, word in locale.months[context][width].items())
    yield from (entry for entry in vocabulary.day_periods(locale) if entry[1] == "P")
    for word, size, is_prefix in vocabulary.scale_words(locale):
        if len(word) > 1 or word > "\u0370":
            yield word, DOUBTFUL if is_prefix else "S", size
    for unit in vocabulary.TIME_UNITS:
        names = vocabulary.unit_names(f"duration-{unit}", locale, "long")
        yield from ((word, "D", unit) for word in names if len(word) > 2 or not word.isascii())


def main() -> None:
    languages: dict[str, dict[tuple[str, Any], set[str]]] = {}
    placeholders = set(_entries(Locale("root")))
    for name in sorted(localedata.locale_identifiers()):
        locale = Locale.parse(name)
        for word, role, meaning in set(_entries(locale)) - placeholders:
            word = regex.sub(
                r"\s", " ", regex.sub(r"[\p{Cf}\u0300-\u036f]", "", normalize("NFC", word))
            )
            if word[0].isalpha() and len(word) < LONGEST and locale.language not in ("en", "ko"):
                group = languages.setdefault(locale.language, {})
                group.setdefault((role, meaning), set()).add(word)
    lines = ",\n".join(
        f'"{language}":'
        + json.dumps(
            sorted([*key, "|".join(sorted(words))] for key, words in groups.items()),
            ensure_ascii=False,
            separators=(",", ":"),
        )
        for language, groups in languages.items()
    )
    source = (
        f"Unicode CLDR {core.get_cldr_version()}, © Unicode, Inc., under the Unicode License v3"
    )
    TABLE.write_text(f'{{"source":"{source}","languages":{{\n{lines}\n}}}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
