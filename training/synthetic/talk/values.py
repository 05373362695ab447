"""Fill in a catalogue value's numbers and pools."""

import re
from random import Random

from faker import Faker

_HOLE = re.compile(r"#(\d+)-(\d+)|@(\w+)")
_PROVIDERS = {
    "first": "first_name",
    "last": "last_name",
    "town": "city",
    "street": "street_name",
    "state": "state",
    "month": "month_name",
    "weekday": "day_of_week",
    "email": "email",
}
_POOLS = {
    "person": "@first @last",
    "firm": "@last Group,@last Holdings,@last Labs,@last Industries,@last Systems,@last Ltd",
    "city": "Lisbon,Osaka,Denver,Nairobi,Kraków,São Paulo,Leeds,Busan,New Orleans,Perth,Cairo,"
    "Toronto,Munich,Lyon,San Diego,Mumbai,Oslo,Cape Town,Boston,Hanoi,Seville,Glasgow,Lima,"
    "Chicago,Tel Aviv,Naples,Auckland,Salt Lake City,Jakarta,Vienna,Buenos Aires,Dublin",
    "country": "Peru,Kenya,Japan,Poland,Canada,New Zealand,India,Norway,Brazil,Egypt,Vietnam,"
    "South Korea,Spain,Chile,Ghana,Turkey,Mexico,Italy,Sri Lanka,Germany,Morocco,Finland",
    "day": "tomorrow,today,next @weekday,this @weekday,on @weekday,on @month #1-28,"
    "on #1-28 @month,this weekend,next week,on @month #4-20th",
    "date": "@month #1-28,#1-28 @month,@weekday,@month #4-20th,next @weekday",
    "past": "yesterday,last @weekday,on @weekday,on #1-28 @month @year,on @month #1-28,last week",
    "time": "#1-11 pm,#6-11 am,#1-11:30,#1-11:15 pm,noon,#13-22:45,half past six,#2-11 o'clock",
    "year": "#1975-2025",
    "few": "two,three,four,five,six,#2-9,#2-9",
    "cash": "$#15-400,#15-400 dollars,£#15-300,#20-300 euros,#10-90 bucks,€#20-400,$#9-99.50",
    "sum": "$#2-90,000;#2-40 thousand dollars;£#2-60k;€#2-60,500;#5-95 grand",
    "millions": "$#2-900 million,€#1-9.#1-9 billion,£#3-400m,#2-80 million euros,$#2-40bn",
    "percent": "#2-60%,#2-40 percent,#1-9.#1-9%",
    "period": "@few weeks,@few months,@few days,#10-30 days",
    "near": "nearby,close by,near me,downtown,within #2-20 miles,in @city,in @town,on @street,"
    "around here,not too far away,within walking distance,in the city centre,close to home",
    "rated": "top rated,#3-5 star,well reviewed,highly rated,five star,highly recommended",
    "cheap": "cheap,affordable,inexpensive,reasonably priced,high end,low cost,mid priced",
    "colour": "red,navy blue,black,white,dark green,silver,beige,pale pink,grey,burgundy,teal",
    "open": "open late,open on @weekdays,open 24 hours,open right now,open before #7-9 am",
    "weekdays": "Sundays,Saturdays,weekends,Mondays,bank holidays",
    "language": "Spanish,Korean,Polish,French,Arabic,Mandarin,German,Hindi,Swahili,Portuguese",
    "kin": "mum,brother,niece,grandad,wife,boss,best friend,son,neighbour,sister in law",
}
_OPTIONS = {name: pool.split(";" if ";" in pool else ",") for name, pool in _POOLS.items()}


class Values:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.faker = Faker("en_US", use_weighting=False)
        self.faker.seed_instance(random.getrandbits(32))

    def fill(self, pattern: str) -> str:
        return _HOLE.sub(self._draw, pattern)

    def _draw(self, hole: re.Match[str]) -> str:
        low, high, pool = hole.groups()
        if pool is None:
            return str(self.random.randint(int(low), int(high)))
        if pool in _PROVIDERS:
            return str(getattr(self.faker, _PROVIDERS[pool])())
        return self.fill(self.random.choice(_OPTIONS[pool]))
