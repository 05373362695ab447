from quotes import read, table


@table("""
    at 18:05 => 18:05
    9:15 => 09:15
    2028-01-07T09:15:42+02:00 => 09:15:42
    6.45 P.M. => 18:45
    12 am => 00:00
    12:10pm => 12:10
    at «7»:20 pm => 19:20
    half past eight in the evening => 20:30
    half past 10 => 10:30
    half past four => 04:30 | 16:30
    quarter to 6 pm => 17:45
    a quarter to one in the afternoon => 12:45
    ten to nine in the morning => 08:50
    20 minutes past 3 pm => 15:20
    seven forty-five pm => 19:45
    evening 5:30 => 17:30
    afternoon 3 => 15:00
    5 o'clock in the morning => 05:00
    11 at night => 23:00
    2 at night => 02:00
    12 noon => 12:00
    midnight => 00:00
    9 to 5 pm =>
    10-11 am =>
    June 10 11 am => 11:00
    June 3 evening =>
    «7:30»-9:00 pm => 19:30
    «11:30»-1:00 pm => 11:30
    «8:15» on Friday evening => 20:15
    Good evening, «9:15» suits => 09:15
    1045 pm => 22:45
    25:10 =>
    14:30 am =>
    12.50 =>
    back by «17.40» => 17:40
    Total «12.50» =>
    «14.52» uur => 14:52
    7:30→pm => 19:30
    3 people =>
    um 12:30 am Montag => 12:30
    um 17.30 Uhr => 17:30
    3. Mai «halb neun» => 08:30
    halb acht abends => 19:30
    à 18h45 => 18:45
    huit heures et demie du soir => 20:30
    a las cinco y cuarto de la tarde => 17:15
    o godz. 17.30 => 17:30
    в 7 часов вечера => 19:00
    오후 3시 20분에 => 15:20
    낮 2시 => 14:00
    9시 5분 전 => 08:55
    8:40p => 20:40
    at «9» => 09:00 | 21:00
    at «9» 15 =>
    room «9» =>
    at 1745 hours => 17:45
    cuarto para las nueve => 08:45
""")
def test_times(text, expected):
    assert read(text, "time") == expected
