"""Which encoding a file has."""

import re
import warnings
from itertools import islice
from typing import IO

import chardet

from ..errors import ScriptsError

# What editors and spreadsheets write. Among all that chardet knows, short files get exotic ones.
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 mac_roman cp1250 cp1251 cp1253 cp1254 "
    "cp866 koi8_r cp932 cp949 gb18030 big5"
).split()
_NOT_ASCII = re.compile(rb"[\0\x80-\xff]")
_PIECE_BYTES = 256
_MAX_PIECES = 2**20
_SAMPLE_BYTES = 200_000  # As much as chardet reads.
_MIN_LEAD = 0.002
"""The lead in confidence below which two readings are a close call.

Chosen on 314 short files, as the least of three values tried that reads all of Excel's right.
"""
_EXCEL = "cp1252"


def detect_encoding(stream: IO[bytes], place: str) -> str:
    """The encoding that chardet finds. A close call is an error that names `--encoding`.

    One accent often leaves Excel's encoding in a close call, so that is taken with a warning.
    """
    sample = _sample(stream)
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=_ENCODINGS
    )
    if guesses[0]["encoding"] is None:
        raise ScriptsError(
            f"{place} is not plain text. Save it as UTF-8 text or CSV, or name its --encoding."
        )
    least = guesses[0]["confidence"] - _MIN_LEAD
    close = [str(guess["encoding"]) for guess in guesses if guess["confidence"] > least]
    readings = {encoding: sample.decode(encoding, "replace") for encoding in close}
    if len(set(readings.values())) == 1:
        return close[0]
    choices = ", ".join(f"'{_odd_word(text)}' in {name}" for name, text in readings.items())
    doubt = f"{place} can be read in several ways: {choices}."
    if _EXCEL not in close:
        raise ScriptsError(f"{doubt} Save it as UTF-8, or name its --encoding.")
    warnings.warn(f"{doubt} It is read as {_EXCEL}, unless you give --encoding.", stacklevel=1)
    return _EXCEL


def _odd_word(text: str) -> str:
    return "".join(re.findall(r"\w{0,12}[^\0-\x7f]\w{0,12}", text)[:1])


def _sample(stream: IO[bytes]) -> bytes:
    """The parts that are not ASCII, since an English file's first accent may stand anywhere."""
    sample = bytearray()
    for piece in islice(iter(lambda: stream.readline(_PIECE_BYTES), b""), _MAX_PIECES):
        if _NOT_ASCII.search(piece):
            sample += piece
            if len(sample) > _SAMPLE_BYTES:
                break
    return bytes(sample)
