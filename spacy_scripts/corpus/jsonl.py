"""JSON Lines: an object, or a bare string, on each line."""

import json
import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ..errors import ScriptsError
from .columns import SAMPLE, Columns
from .sources import Source
from .story import Record, Skipped


def read_jsonl(source: Source, wanted: Columns) -> Iterator[Record]:
    """The stories of a JSON Lines file."""
    rows = _rows(source)
    sample = list(islice(rows, SAMPLE))
    known = [row[1] for row in sample if not isinstance(row, Skipped)]
    if sample and not known:
        raise ScriptsError(
            f"{sample[0]} JSON Lines has one object on each line, with no list around them. From "
            "pandas, write it with to_json(path, orient='records', lines=True)."
        )
    if known:
        wanted = wanted.found_in(chain.from_iterable(known), known, source.place)
    for number, row in enumerate(chain(sample, rows), 1):
        default_id = f"{source.name}:{number}"
        yield row if isinstance(row, Skipped) else wanted.story(row[1], row[0], default_id)


def _rows(source: Source) -> Iterator[tuple[str, dict[str, Any]] | Skipped]:
    for number, line in enumerate(source.lines(), 1):
        place = f"{source.place}, line {number}"
        if not line.strip():
            continue
        try:
            value = json.loads(line, parse_float=_finite, parse_constant=_finite, strict=False)
            json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            yield Skipped(place, f"This is not JSON ({error.msg}: column {error.pos + 1}).")
        except UnicodeEncodeError:
            yield Skipped(place, "It holds half of a surrogate pair, as of an emoji cut in two.")
        except (ValueError, RecursionError):
            yield Skipped(place, "It holds a number too long, or values nested too deeply.")
        else:
            if isinstance(value, dict | str):
                yield place, value if isinstance(value, dict) else {"text": value}
            else:
                yield Skipped(place, "This is not a JSON object.")


def _finite(number: str) -> float | None:
    """NaN and infinity become null, since what we write must be JSON again."""
    value = float(number)
    return value if math.isfinite(value) else None
