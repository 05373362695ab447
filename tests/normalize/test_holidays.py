from quotes import read


def test_a_national_holiday_needs_its_country():
    assert read("Thanksgiving 2030", "date", locale="en_US") == "2030-11-28"
    assert read("Thanksgiving 2030", "date", locale="en_CA") is None
