"""A file's bytes as text: with every letter right, or not at all."""

import re
from contextlib import suppress

import chardet

from lecture_lib.inputs import InputError, UnclearFile

# The byte that Windows-1252 reads as è is č in Windows-1250, and chardet often takes one for the
# other. Its best guess counts only with this confidence, and this many times its rival's.
MIN_CONFIDENCE, MIN_LEAD = 0.05, 2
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
    if best >= max(MIN_CONFIDENCE, MIN_LEAD * rival):
        return tidy(next(iter(readings)))
    samples = [f"{_sample(text)!r} in {encoding}" for text, (encoding, _) in readings.items()]
    raise UnclearFile(
        f"{name} is not in UTF-8, and its letters could be read in more than one way: "
        f"{'; '.join(samples[:3])}. Open it in a spreadsheet and save as CSV UTF-8{other_cure}.",
        encoding=[encoding for encoding, _ in readings.values()],
    )


def tidy(text: str) -> str:
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _sample(text: str) -> str:
    """The first few words that are not plain ASCII."""
    words = dict.fromkeys(re.findall(r"[A-Za-z]{0,20}[^\x00-\x7f][^\x00-@]{0,20}", text)[:50])
    return " ".join(list(words)[:4])
