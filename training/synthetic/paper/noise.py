"""Damage that keeps every character in its place, so that spans stay true."""

from random import Random

LOOK_ALIKES = dict(zip("OoIlSBeg015", "00l158cqOlS", strict=True))


def capitals(text: str) -> str:
    return "".join(sign.upper() if len(sign.upper()) == 1 else sign for sign in text)


def misread(text: str, rng: Random) -> str:
    return "".join(LOOK_ALIKES.get(sign, sign) if rng.random() < 0.03 else sign for sign in text)


def hard_wrap(text: str, width: int) -> str:
    signs, start = list(text), 0
    for index, sign in enumerate(text):
        if sign == "\n" or (sign == " " and index - start > width):
            signs[index], start = "\n", index
    return "".join(signs)
