"""Makers of values, spelt as one document's locale would spell them."""

import datetime as dt
import re
import string
from dataclasses import dataclass
from functools import cache
from random import Random

from babel.dates import format_date, format_timedelta
from babel.numbers import format_decimal
from faker import Faker

ENGLISH = ("en_US", "en_US", "en_US", "en_GB", "en_GB", "en_IN", "en_AU", "en_CA", "en_SG", "en_NZ")
FOREIGN = ("de_DE", "fr_FR", "es_ES", "pl_PL", "ru_RU", "ko_KR")
SIGNS = {
    "US": "$_|$_|USD _|US$_", "GB": "£_|GBP _", "IN": "Rs. _|₹_|INR _", "AU": "$_|A$_|AUD _",
    "CA": "$_|_ CAD", "SG": "S$_|SGD _|$ _", "NZ": "NZ$_|$_", "PL": "_ zł|_ PLN",
    "RU": "_ руб.|_ ₽", "KR": "₩_|_ KRW",
}  # fmt: skip
NUMBERS = {
    1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 10: "ten",
    12: "twelve", 14: "fourteen", 18: "eighteen", 24: "twenty-four", 30: "thirty",
    36: "thirty-six", 45: "forty-five", 60: "sixty", 90: "ninety",
}  # fmt: skip
POOLS = {
    "trade": (
        "Hardware/Bakery/Trading/Pharmacy/Book Centre/Mini Market/Stationery/Cafe/Motors/"
        "Noodle House/Electrical/Florist/Grill/Home & Garden/Fresh Foods"
    ),
    "sector": (
        "Systems/Holdings/Therapeutics/Capital/Logistics/Energy/Labs/Networks/Partners/"
        "Industries/Software/Medical/Engineering/Media Group"
    ),
    "suffix": "Inc./Ltd/LLC/Limited/Pty Ltd/Pte Ltd/Pvt Ltd/Corporation/PLC/LLP/Corp./GmbH/L.P.",
    "law": (
        "Delaware/New York/California/Texas/Nevada/Illinois/Ohio/Florida/Washington/New Jersey/"
        "Georgia/Colorado/Minnesota/North Carolina/Oregon/Michigan/Utah/Maryland/Arizona"
    ),
    "land": (
        "England and Wales/Singapore/Ontario/New South Wales/India/Ireland/Scotland/Germany/"
        "Switzerland/Hong Kong/Japan"
    ),
    "goods": (
        "A4 Copy Paper/Oat Milk 1L/USB-C Cable/Wood Screws 40mm/Green Tea/Chicken Wrap/"
        "LED Bulb 9W/Masking Tape/Basmati Rice 5kg/Hand Soap/Flat White/AA Batteries/"
        "Sourdough Loaf/Paint Roller/Gel Pen Blue/Mineral Water/Bin Liners/Cheddar 250g/"
        "Desk Lamp/Safety Gloves/Veg Dumplings/Toner Cartridge/Ring Binder/Door Hinge/Bananas/"
        "Shampoo 400ml/Extension Lead/Iced Lemon Tea/Tomato Puree/Wall Clock"
    ),
    "product": (
        "AeroFit 2/CloudVault Pro/Nimbus X200/LedgerMate/PixelTab 11/HomeHub Mini/TrailCam 4K/"
        "SwiftScan/BrewMaster 900/Orbit Router/TaskPilot/EchoBuds Lite/SolarPak 20"
    ),
    "department": (
        "Finance/Human Resources/Customer Care/Research & Development/Legal/Procurement/"
        "Field Operations/Marketing/Quality/IT Services"
    ),
}  # fmt: skip
FAKED = {
    "city": "city", "country": "country", "email": "email", "url": "domain_name", "ip": "ipv4",
    "user": "user_name", "phone": "phone_number", "iban": "iban", "swift": "swift",
    "file": "file_name", "path": "file_path", "host": "hostname", "plate": "license_plate",
    "color": "safe_color_name", "first": "first_name",
}  # fmt: skip


@dataclass(frozen=True)
class Value:
    """The bare value, and what is printed round it but lies outside its span."""

    text: str
    before: str = ""
    after: str = ""


@cache
def faker_for(locale: str) -> Faker:
    return Faker("en_GB" if locale == "en_SG" else locale, use_weighting=False)


class Values:
    """A maker is a method's name, a pool's, `=this/that`, `%low-high unit` or `#pattern`."""

    def __init__(self, rng: Random, locale: str) -> None:
        self.rng = rng
        self.locale = locale
        self.english = locale.startswith("en")
        self.fake = self._seeded(locale)
        self.sign = rng.choice(SIGNS.get(locale[3:], "_ €|_ EUR|€_").split("|"))
        self.signed = rng.random() < 0.6
        self.lines = False
        self.legal = False
        self.day = dt.date(1996, 1, 1) + dt.timedelta(rng.randrange(11500))
        numeric = ["MM/dd/yyyy", "M/d/yy"] if locale == "en_US" else ["dd/MM/yyyy", "dd-MM-yy"]
        self.date_format = rng.choice(
            [*numeric, *numeric, "long", "medium", "yyyy-MM-dd", "dd MMM yyyy", "dd-MMM-yy", "nth"]
            if self.english
            else ["long", "medium", "short"]
        )

    def _seeded(self, locale: str) -> Faker:
        fake = faker_for(locale)
        fake.seed_instance(self.rng.getrandbits(32))
        return fake

    def make(self, maker: str) -> Value:
        rng = self.rng
        if maker[0] == "=" or maker in POOLS:
            return Value(rng.choice(POOLS.get(maker, maker[1:]).split("/")))
        if maker[0] == "#":
            return Value(self.pattern(rng.choice(maker[1:].split(";"))))
        if maker[0] == "%":
            bounds, _, unit = maker[1:].partition(" ")
            low, high = map(int, bounds.split("-"))
            return Value(f"{rng.randint(low, high)} {unit}".strip())
        if maker in FAKED:
            return Value(getattr(self.fake, FAKED[maker])())
        made = getattr(self, maker)()
        return made if isinstance(made, Value) else Value(made)

    def pattern(self, shape: str) -> str:
        signs = {"#": string.digits, "?": string.ascii_uppercase, "*": "0123456789abcdef"}
        return "".join(self.rng.choice(signs.get(sign, sign)) for sign in shape)

    def code(self) -> str:
        shapes = "######;000####;??-#####;???/##/####;?#######;##-####-?;"
        shapes += "????##?#;00##-###;??#_###;####.##.###;##########"
        return self.pattern(self.rng.choice(shapes.split(";")))

    def person(self) -> str:
        fake = self._seeded(self.rng.choice(FOREIGN)) if self.rng.random() < 0.07 else self.fake
        if fake.locales[0] in ("ko_KR", "ru_RU"):
            return fake.name()
        initial = self.pattern("?. ") if self.rng.random() < 0.15 else ""
        return f"{fake.first_name()} {initial}{fake.last_name()}"

    def company(self) -> str:
        if not self.english:
            return self.fake.company()
        stem = self.fake.last_name()
        if self.rng.random() < 0.4:
            stem = stem[:4].strip() + self.rng.choice(["ex", "ora", "tech", "ion", "Wave", "gen"])
        comma = self.rng.choice(["", "", ","])
        return f"{stem} {self.make('sector').text}{comma} {self.make('suffix').text}"

    def shop(self) -> str:
        if not self.english:
            return self.fake.company()
        stem = self.rng.choice(
            [
                self.fake.last_name(),
                self.fake.first_name() + "'s",
                self.pattern("? & ?"),
                self.make("=Golden/Lucky/New/Sunny/Royal").text + " " + self.fake.last_name(),
            ]
        )
        suffix = " " + self.make("suffix").text if self.rng.random() < 0.6 else ""
        return f"{stem} {self.make('trade').text}{suffix}"

    def party(self) -> str:
        return self.person() if self.rng.random() < 0.35 else self.company()

    def address(self) -> str:
        rows = [row.strip(" ,") for row in self.fake.address().splitlines()]
        if self.locale == "en_SG":
            rows = [
                self.pattern("Blk 1##, ") + self.fake.last_name() + " Road",
                self.pattern("Level 1#, Unit ##"),
                self.pattern("Singapore ######"),
            ]
        return (self.rng.choice(["\n", ",\n"]) if self.lines else ", ").join(rows)

    def job(self) -> str:
        return re.split(r",| \(|/", self.fake.job())[0].strip()

    def school(self) -> str:
        shape = self.rng.choice(["University of _", "_ Institute of Technology", "_ College"])
        return shape.replace("_", self.fake.city())

    def date(self) -> str:
        # Dates only advance, so that an end never comes before its start.
        self.day += dt.timedelta(self.rng.randint(2, 40))
        return self._spelt(self.day)

    def birth(self) -> str:
        return self._spelt(self.day - dt.timedelta(self.rng.randint(7000, 22000)))

    def _spelt(self, day: dt.date) -> str:
        style = self.rng.choice(["long", "long", "nth"]) if self.legal else self.date_format
        if style != "nth":
            return format_date(day, style, self.locale)
        end = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
        shapes = ["_ %B %Y", "%B _, %Y"] + ["_ day of %B, %Y"] * 2 * self.legal
        return day.strftime(self.rng.choice(shapes)).replace("_", f"{day.day}{end}")

    def time(self) -> str:
        hour, minute = self.rng.randint(7, 22), self.rng.randrange(0, 60, 5)
        twelve = f"{(hour - 1) % 12 + 1}:{minute:02} {'AM' if hour < 12 else 'PM'}"
        return self.rng.choice([f"{hour:02}:{minute:02}", twelve, twelve.lower()])

    def _duration(self, count: int, unit: str) -> str:
        if not self.english:
            delta = dt.timedelta(count * {"day": 1, "week": 7, "month": 30, "year": 365}[unit])
            return format_timedelta(delta, threshold=1, locale=self.locale)
        word = NUMBERS[count]
        number = self.rng.choice([str(count), word] + [f"{word} ({count})"] * 2 * self.legal)
        return f"{number} {unit}{'s' * (count > 1)}"

    def term(self) -> str:
        if self.rng.random() < 0.6:
            return self._duration(self.rng.choice([1, 2, 3, 4, 5, 7, 10]), "year")
        return self._duration(self.rng.choice([6, 12, 18, 24, 36]), "month")

    def days(self) -> str:
        if self.rng.random() < 0.75:
            return self._duration(self.rng.choice([5, 7, 10, 14, 30, 45, 60, 90]), "day")
        return self._duration(self.rng.choice([1, 2, 4, 6]), "week")

    def percent(self) -> str:
        return f"{self.rng.randint(2, 40) / 2:g}%"

    def amount(self, number: float, shape: str = "#,##0.00") -> Value:
        if self.locale == "ko_KR":
            number, shape = round(number * 100) * 10, "#,##0"
        text = format_decimal(round(number, 2), shape, self.locale)
        text = text.replace("\u202f", " ").replace("\xa0", " ")
        return Value(text, *self.sign.split("_")) if self.signed else Value(text)

    def money(self) -> Value:
        return self.amount(self.rng.randint(500, 250_000) / 100)

    def fortune(self) -> Value:
        return self.amount(self.rng.randint(40, 900) * 250, "#,##0")
