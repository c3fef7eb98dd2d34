"""A file's bytes as text: with every letter right, or not at all."""

import re
from contextlib import suppress

import chardet

from lecture_lib.inputs import InputError, UnclearFile

# The byte that Windows-1252 reads as è is č in Windows-1250, and chardet often takes one for the
# other. Its best guess counts only with this confidence, and this many times its rival's.
MIN_CONFIDENCE, MIN_LEAD = 0.05, 2
WESTERN_LEAD, WESTERN_LETTERS = 1.4, 4  # Windows-1252 needs less, given so many kinds of accent
READINGS = 6  # how many are offered to choose from


def decode(data: bytes, name: str = "The file", other_cure: str = "") -> str:
    """The text, with no byte-order marks and with \\n ending its lines.

    UTF-8 and UTF-16 are read. An older encoding is read only if the letters leave no doubt.
    """
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
    )
    readings: dict[str, tuple[str, float]] = {}  # a text → its likeliest encoding, and how likely
    for guess in guesses:
        if (encoding := guess["encoding"]) and len(readings) < READINGS:
            with suppress(UnicodeError):
                readings.setdefault(data.decode(encoding), (encoding, guess["confidence"]))
    if not readings:
        raise InputError(f"{name} is not a text file. Save it as CSV UTF-8.")
    best, rival, *_ = [confidence for _, confidence in readings.values()] + [0]
    text, (encoding, _) = next(iter(readings.items()))
    letters = sum(not letter.isascii() for letter in set(text))
    is_western = encoding == "Windows-1252" and letters >= WESTERN_LETTERS
    if best >= (WESTERN_LEAD * rival if is_western else max(MIN_CONFIDENCE, MIN_LEAD * rival)):
        return tidy(text)
    before = data.decode("utf-8", "replace").partition("\ufffd")[0]
    start, line = len(before.encode()), before.count("\n") + 1
    part = data[data.rfind(b"\n", 0, start) + 1 : start + 2000]
    offered = [encoding for encoding, _ in readings.values()]
    offered = list(dict.fromkeys([*offered[:2], "Windows-1252", *offered[2:]]))  # Excel's usual
    samples = [f"{_odd_words(part, encoding)!r} in {encoding}" for encoding in offered]
    raise UnclearFile(
        f"{name} is not in UTF-8 (see line {line}), and its letters could be read in several ways: "
        f"{'; '.join(samples[:3])}. Open it in a spreadsheet and save as CSV UTF-8{other_cure}.",
        encoding=offered,
    )


def tidy(text: str) -> str:
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _odd_words(data: bytes, encoding: str) -> str:
    """The first few words that are not plain ASCII."""
    words = re.findall(r"[^\0-@]{1,30}", data.decode(encoding, "ignore"))
    return " ".join([word for word in dict.fromkeys(words) if not word.isascii()][:4])
