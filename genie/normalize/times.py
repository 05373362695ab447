"""Times of day, on the 24-hour clock."""

import re

from genie.normalize.conventions import Context
from genie.normalize.masking import Mention, View, longest
from genie.normalize.phrases import pattern

ROLES = "TPNDMW"
_START = r"(?<![\d+])(?<!\d[.,:/])(?<!:\d\d:\d\d-)"
# How any form may begin, which is far quicker to test for than the forms are.
_FIRST = r"(?=[\dNTP]|a\s[hq]|hal|qua|vie|cua)"
_HOUR = r"(?P<hour>\d\d?(?!\d)|[NT]_*+)"
_MINUTE = r"(?P<minute>\d\d?(?!\d)|N_*+)"
_CLOCK = r"(?P<clock> ~ (?:o[\x22']?[ ]?clock|uhr|uur|en\spunto)\b )"
_AT = r"(?: (?:at\s)?(?:around|about) | at | um | (?:a|sobre|hacia)\slas? | a | o | в )"
_BEFORE = rf"(?: (?<!good\s) (?P<before>P_*+) ,? ~ (?:{_AT}\s~)? )?"
_WHICH_DAY = r"(?: (?:on|next|this|that|tomorrow|yesterday|del?|W_*+) \s ){0,3}"
_AFTER = rf"""(?: (?<=:\d\d) (?P<letter>[ap]) \b
    | (?:-?ish\b)? (?: ,(?=\sP_{{9}}) | ~ (?P<bracket>\() )? ~ {_WHICH_DAY}
      (?: (?:in\sthe\s)? (?:early|late) \s )?
      (?P<after>[PT]_*+) (?(bracket)\)) (?: \s P_*+ )? )?"""
_HOURS = r"(?: ~ (?:(?P<unit>D_*+)|h\b) )?"
# Each form, and whether it is a time with no "pm", "o'clock" or the like to say so.
_FORMS = [
    (pattern(f"{_FIRST} {_BEFORE} {_START} (?:{source}) {_AFTER}"), is_plain)
    for source, is_plain in (
        (
            rf"""(?P<hour>\d\d?) [ ]?:[ ]? (?P<minute>\d\d) (?::(?P<second>\d\d)(?:\.\d{{1,9}})?)?
            (?!:?\d) {_CLOCK}?""",
            True,
        ),
        (rf"(?P<hour>\d\d?) \. (?P<minute>\d\d) (?![.,]?\d) {_CLOCK}? {_HOURS}", False),
        (r"(?P<hour>[01]\d|2[0-3]) (?P<minute>[0-5]\d) ~ (?P<unit>D_*+)", False),
        (r"(?P<hour>0?\d|1[0-2]) (?P<minute>\d\d) (?=~P)", False),
        (
            rf"""{_HOUR} {_CLOCK}? {_HOURS}
            (?: (?<!\d) [ -] (?:oh[ -])? (?P<minute>\d\d(?!\d)|N_*+) (?![.,:]\d) )?""",
            False,
        ),
        (
            rf"""(?: (?:a\s|N_\s)? (?P<part>half|quarter|viertel|cuarto)
            | {_MINUTE} (?:~(?P<minutes>D_*+))? )
            [\s-]~ (?: past|after|nach | (?P<back>to|till?|before|vor|para\slas?) ) [\s-]~
            {_HOUR} (?!:\d) {_CLOCK}?""",
            True,
        ),
        (rf"(?P<back>(?P<part>halb)) \s {_HOUR} {_CLOCK}?", True),
        (
            rf"""{_HOUR} {_HOURS} (?: ~ (?P<within>P_*+) )?
            \s (?: y|et?|con | (?P<back>menos|moins(?:\sle)?) ) \s
            (?: (?P<part>media|meia|mezz[ao]|demie?|cuarto|quart)\b
              | {_MINUTE} (?P<loose>) (?:\sD_____+)? )""",
            True,
        ),
    )
]
_SUFFIXED = pattern(r"""
    (?P<hour>\d\d?) (?:
        [ ]?h[ ]? (?P<minute>\d\d) (?![.,:]?\d|[ ]?m) | h\b
        | ~ [시時点點时](?![간間间]) (?: ~ (?P<korean>\d\d?) ~ [분分] (?:~(?P<second>\d\d?)초)?
                             (?P<back>~전(?!에|까))?
                           | ~ (?P<part>[반半]) )?
    )
""")
_UNTIL = pattern(r"~ (?:-|to|until|and) ~ (?P<hour>\d\d?) (?::\d\d)? ~ (?P<period>P_*+)")
_MONTH_BEFORE = re.compile(r"M_*\.?\s\Z")
_PERIOD_BEFORE = pattern(r"(?P<before>P_*+) 에? ~ (?:약~)? \Z")
_PERIOD_AFTER = pattern(r"~ (?P<after>P_*+)")
_INTRODUCED = pattern(r"""
    \b (?: at|around|um|las?|a|vers|godz\.?|godzin[ai]e?|o|в|om|vanaf|voor|kl\.? ) \s \Z
""")
_UNREAD = re.compile(r"\s(?:menos|moins|y media|y cuarto|et demie?|et quart|meno|e un quarto)\b")
_BARE = pattern(r"""
    (?:[a-z]{1,6}\s){0,2} (?P<hour>\d\d?|N_*+)
    (?: (?P<ish>-?ish|\ssharp) | (?<=_) [ -] (?P<minute>N_*+) )?
""")
_TERSE = pattern(r"""
    (?:at\s)? (?P<time>
        (?P<hour> 0\d(?=\.?\d\d) | (?:1[0-2]|[1-9])(?=(?:[ ,.]?\d\d)?[ ]?[ap]) )
        (?: [ ,.]? (?P<minute>\d\d) )?
        (?: [ ]? (?P<half>[ap]) (?:\.?m\.?)? | [ ]? (?:h|hrs|hours) )? )
""")
_DOTTED = re.compile(r"(?:[a-z]{1,6}\.?\s)?(?P<hour>\d\d?)\.(?P<minute>\d\d)")
_TIME_CUE = pattern(r"""
    \b (?: about | by | from | till | until | before | after | time | starts? | meet | doors | om
         | kl | klo | ore | alle | ab | bis | pukul | jam | saat ) [.:]? \s \Z
""")
_GOES_ON = pattern(r"[.,:/-]?\w | \s (?:(?:y|menos|to|and)\s)? [\dND]")
_QUARTERS = ("quarter", "viertel", "cuarto", "quart")


def find_times(view: View, context: Context) -> list[Mention]:
    found = [
        Mention(*match.span(), readings)
        for form, is_plain in _FORMS
        for match in form.finditer(view.mask)
        if (readings := _read(view, match, is_plain, context)) is not None
    ]
    for match in _SUFFIXED.finditer(view.folded):
        start, end = match.span()
        if re.search(r"\d[.,:]?\Z", view.folded[max(0, start - 2) : start]):
            continue
        period = None
        if before := _PERIOD_BEFORE.search(view.mask, max(0, start - 12), start):
            start, period = before.start(), view.value(before, "before")
        elif after := _PERIOD_AFTER.match(view.mask, end):
            end, period = after.end(), view.value(after, "after")
        minute = 30 if match["part"] else int(match["minute"] or match["korean"] or 0)
        minute = -minute if match["back"] else minute
        twelve = bool(re.search("[시点點]", match[0])) and match["hour"][0] != "0"
        readings = _readings(int(match["hour"]), minute, match["second"], period, twelve)
        found.append(Mention(start, end, readings))
    return longest(found, len(view.text))


def bare_hour(view: View, start: int, end: int) -> Mention | None:
    """A time with little to say so but that one was asked for: "at 7", "9ish", "seven thirty"."""
    if _GOES_ON.match(view.mask, end):
        return None
    if not (match := _BARE.fullmatch(view.mask, start, end)):
        return _terse(view, start, end)
    start, hour, minute = (
        match.start("hour"),
        view.value(match, "hour"),
        view.value(match, "minute"),
    )
    is_introduced = _INTRODUCED.search(view.folded, max(0, start - 10), start)
    if not (is_introduced or match["ish"] or (minute or 0) > 9):
        return None
    periods = ("am", "pm") if 1 <= hour <= 12 and match["hour"][0] != "0" else (None,)
    readings = (r for period in periods for r in _readings(hour, minute or 0, None, period, False))
    return Mention(start, end, found) if (found := tuple(readings)) else None


def _terse(view: View, start: int, end: int) -> Mention | None:
    """Read "0730", "7p" or "7 30 pm"."""
    dotted = _DOTTED.fullmatch(view.folded, start, end)
    if dotted and _TIME_CUE.search(view.folded, max(0, start - 12), dotted.start("hour")):
        twelve = dotted["hour"][0] != "0"
        found = _readings(int(dotted["hour"]), int(dotted["minute"]), None, None, twelve)
        return Mention(dotted.start("hour"), end, found) if found else None
    match = _TERSE.fullmatch(view.folded, start, end)
    if not match or not view.is_whole(start, end) or (not match["half"] and "." in match[0]):
        return None
    period = match["half"] and f"{match['half']}m"
    readings = _readings(int(match["hour"]), int(match["minute"] or 0), None, period, False)
    return Mention(*match.span("time"), readings) if readings else None


def may_be_in(readings: tuple[str, ...], period: str) -> bool:
    """Whether a time can be in this part of the day."""
    hours = {reading[:2] for reading in readings}
    meant = (r for hour in hours for r in _readings(int(hour), 0, None, period, False))
    return any(reading[:2] in hours for reading in meant)


def _read(
    view: View, match: re.Match[str], is_plain: bool, context: Context
) -> tuple[str, ...] | None:
    """None where the words are no time; no readings where they are one that cannot be read."""
    parts = match.groupdict()
    hour, minute = view.value(match, "hour"), view.value(match, "minute") or 0
    period = _period(view, match)
    hour = 12 if parts["hour"].startswith("T") else hour
    if parts.get("unit") and view.value(match, "unit")[0] != "hour":
        return None
    if parts["hour"].startswith("T") and minute == 12:
        return ()  # "noon 12"
    if parts.get("minutes") and view.value(match, "minutes")[0] != "minute":
        return ()  # "two hours after 3 pm"
    if not (period or parts.get("clock")) and (not is_plain or parts.get("loose") is not None):
        introduced = _INTRODUCED.search(view.folded, max(0, match.start() - 10), match.start())
        if not (introduced and (parts["minute"] or parts.get("unit")) and not match[0].isdecimal()):
            return None
    follows_month = _MONTH_BEFORE.search(view.mask, max(0, match.start() - 14), match.start())
    if (
        follows_month
        and not (parts.get("minute") or parts.get("part"))
        and period not in ("am", "pm")
    ):
        return None
    if parts.get("part"):
        minute = 15 if parts["part"] in _QUARTERS else 30
    is_bare_to = "minutes" in parts and parts["back"] and not (parts["minutes"] or parts["part"])
    is_bare_to = is_bare_to and not parts["back"].startswith("para")
    if is_bare_to and (parts["minute"].isdecimal() or minute not in (5, 10, 20, 25)):
        return None  # "9 to 5" is a range, and "two to three" a guess
    if minute > 59 or _UNREAD.match(view.folded, match.end()):
        return ()
    twelve = parts["hour"][0] != "0" and (
        not parts["hour"].isdecimal() or context.languages[0] in ("en", "ko")
    )
    minute = -minute if parts.get("back") else minute
    return _readings(hour, minute, parts.get("second"), period, twelve)


def _period(view: View, match: re.Match[str]) -> str | None:
    """The part of the day that stands beside a time, or that its range ends in."""
    period = view.value(match, "hour" if match["hour"].startswith("T") else "after")
    if match["letter"]:
        return f"{match['letter']}m"
    period = view.value(match, "within") if period is None else period
    if isinstance(period, int):  # noon or midnight
        return "pm" if period else "am"
    # A Latin "pm" before a figure is the end of something else, unless it opens a clock's time.
    before = view.folded[slice(*match.span("before"))]
    is_own = before == "pm" and ":" in match[0] and not _is_after_number(view, match.start())
    if not period and (is_own or before.strip("apm. ")):
        period = view.value(match, "before")
    if not period and ":" in match[0] and (until := _UNTIL.match(view.mask, match.end())):
        same_half = view.value(match, "hour") % 12 <= int(until["hour"]) % 12
        return view.value(until, "period") if same_half else None
    return period


def _is_after_number(view: View, start: int) -> bool:
    return bool(re.search(r"[\dN_]\W*\Z", view.mask[max(0, start - 4) : start]))


def _readings(
    hour: int, minute: int, second: str | None, period: str | None, twelve: bool
) -> tuple[str, ...]:
    """minute: negative for minutes before the hour. twelve: the clock may be a 12-hour one."""
    if hour > 24 or minute > 59 or int(second or 0) > 59 or (hour == 24 and minute > 0):
        return ()
    if period is None:
        # A bare "half past five" is seldom meant of the small hours.
        hours = [hour, hour + 12] if twelve and 1 <= hour <= 6 else [hour]
    elif period == "noonday":
        hours = [hour + 12 if hour < 7 else hour]
    elif hour > 12 or hour == 0:
        hours = [] if hour > 12 and period in ("am", "morning") else [hour]
    elif hour == 12:
        is_noon = period in ("pm", "afternoon") or (period == "morning" and minute < 0)
        hours = [12, 0] if period == "evening" and minute >= 0 else [12 if is_noon else 0]
    else:
        is_early = period in ("am", "morning") or (period == "night" and hour < 6)
        hours = [hour if is_early else hour + 12]
    clocks = (divmod((60 * hour + minute) % 1440, 60) for hour in hours)
    return tuple(f"{h:02}:{m:02}" + (f":{second:0>2}" if second else "") for h, m in clocks)
