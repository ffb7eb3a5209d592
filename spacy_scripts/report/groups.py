"""The groups of stories that a column defines: categories, ratings or periods."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from ..corpus.columns import plain
from ..errors import ScriptsError

NO_GROUP = -1
# Set by judgement.
MOST_LEVELS = 12
"""The most numbers or periods that each make a group. More are put in ranges or longer periods."""
RANGES = 5
MOST_CATEGORIES = 50
"""Beyond these, the smallest categories are joined."""
MIN_STORIES = 3
"""The fewest stories with which a group is compared."""
STRAY_SHARE = 0.05
"""A column is of numbers or dates although one story, or this share, has something else there."""

_MISSING = re.compile(r"[-?]*|\[\]|\{\}|n/?a|nan|nat|null|#n/a|#[a-z/0]+[!?]")
_NUMBER = re.compile(
    r"[$£€]?\s?([+-]?\d[\d.,]*(?:e[+-]\d\d?)?)\s?(?:%|★|stars?|(?:/|out of|of)\s?\d+(?: stars)?)?"
)
_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_NEGATIVE = re.compile(r"\((\D?\d[\d.,]*)\)|(\D?\d[\d.,]*)-|[-−–](\D?\d.*)")
_DATED = re.compile(r"(?<![a-z])(date|day|timestamp|month|at|when)(?![a-z])")
_EXCEL_DAYS, _EXCEL_EPOCH = range(25569, 73051), date(1899, 12, 30)  # From 1970 to 2099.
_TIME = re.compile(r"(?:t|,? (?:at )?)\d\d?:\d\d.*")
_DATE_FORMATS = (
    *("%Y %m %d", "%Y %m", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%B %Y", "%b %Y"),
    "%d %b %y",
)
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_PERIODS: tuple[Callable[[date], str], ...] = (
    date.isoformat,
    lambda day: f"{day:%G-W%V}",
    lambda day: f"{day:%Y-%m}",
    lambda day: f"{day.year} Q{(day.month + 2) // 3}",
    lambda day: f"{day.year}",
    lambda day: f"{day.year // 10}0s",
)


class Contrast(NamedTuple):
    """One group, or a run of groups, to compare with all the other stories that have a group."""

    name: str
    groups: range


class Groups(NamedTuple):
    """The stories' groups. Ratings and periods are in their order, and categories by size."""

    column: str
    names: list[str]
    of_story: list[int]
    """For each story, its group's position in `names`, or `NO_GROUP` if it has no value."""
    ordered: bool

    @classmethod
    def by(cls, column: str, records: Sequence[Mapping[str, Any]]) -> "Groups":
        """The groups in the stories' columns. `column` may be in any case or spacing."""
        column = _column_named(column, dict.fromkeys(name for row in records for name in row))
        cells = [_text(row.get(column)) for row in records]
        counts = Counter(cell for cell in cells if not _MISSING.fullmatch(cell.casefold()))
        levels = _by_serial(counts, column) or _by_number(counts) or _by_date(counts, column)
        if levels and (strays := [value for value in counts if value not in levels]):
            warnings.warn(
                f"The column '{column}' holds numbers or dates, and '{strays[0][:80]}' is not one "
                "like the others. Stories with such a value are not compared.",
                stacklevel=1,
            )
        name_of = levels or _by_category(counts)
        numbers = {name: n for n, name in enumerate(dict.fromkeys(name_of.values()))}
        of_story = [numbers[name_of[cell]] if cell in name_of else NO_GROUP for cell in cells]
        sizes = Counter(group for group in of_story if group != NO_GROUP)
        if len(sizes) < 2 or not (levels or max(counts.values()) >= MIN_STORIES):
            raise ScriptsError(
                f"The column '{column}' has {len(counts):,} different values in {len(cells):,} "
                "stories, which makes no groups to compare. Give --by a category, a rating or a "
                "date."
            )
        return cls(column, list(numbers), of_story, bool(levels))

    def contrasts(self, stories: Sequence[int]) -> list[Contrast]:
        """What to compare among some stories. Ordered groups are also cut into two halves."""
        groups = np.array(self.of_story)[stories]
        sizes = np.bincount(groups[groups != NO_GROUP], minlength=len(self.names))
        runs = [range(n, n + 1) for n in range(len(sizes))]
        if self.ordered and len(runs) > 2:
            cut = 1 + int(np.abs(np.cumsum(sizes)[:-1] - sizes.sum() / 2).argmin())
            runs = list(dict.fromkeys([range(cut), range(cut, len(sizes)), *runs]))
        return [
            Contrast(self._name(run), run)
            for run in runs
            if MIN_STORIES <= sizes[run].sum() <= sizes.sum() - MIN_STORIES
        ]

    def _name(self, run: range) -> str:
        if len(run) == 1:
            return self.names[run[0]]
        return f"{self.names[run[0]].split(' to ')[0]} to {self.names[run[-1]].split(' to ')[-1]}"


def _column_named(name: str, columns: Iterable[str]) -> str:
    for column in columns:
        if plain(column) == plain(name):
            return column
    choices = ", ".join(f"'{column[:80]}'" for column in columns)
    raise ScriptsError(
        f"The stories have no column '{name}' beside their text and id. "
        + (f"Give --by one of: {choices}." if choices else "Give a table that has one.")
    )


def _text(value: object) -> str:
    return "" if value is None else " ".join(normalize("NFKC", str(value)).split())


def _key(value: str) -> str:
    return value.casefold().removesuffix(".")


def _covers(read: Mapping[str, object], counts: Counter[str]) -> bool:
    """Whether all but stray values could be read."""
    strays = sum(count for value, count in counts.items() if value not in read)
    return len(read) > 1 and strays <= max(1, STRAY_SHARE * counts.total())


def _by_category(counts: Counter[str]) -> dict[str, str]:
    """Each value's group, the largest first. Values that differ in case or a full stop are one."""
    spellings: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for value, count in counts.most_common():
        sizes[spellings.setdefault(_key(value), value)] += count
    ranks = {name: min(n, MOST_CATEGORIES) for n, (name, _) in enumerate(sizes.most_common())}
    names = [*list(ranks)[:MOST_CATEGORIES], "(smaller groups)"]
    found = {value: ranks[spellings[_key(value)]] for value in counts}
    return {value: names[found[value]] for value in sorted(found, key=found.__getitem__)}


def _by_number(counts: Counter[str]) -> dict[str, str]:
    """Each value's number or range of numbers, the lowest first. Empty if they are not numbers."""
    digits = {value: found for value in counts if (found := _digits(value))}
    if not _covers(digits, counts):
        return {}
    # A comma is a decimal one unless each is followed by three digits.
    comma = "." if any(re.search(r",(?!\d{3}(?!\d))", d) for d in digits.values()) else ""
    try:
        numbers = {
            value: float((d.replace(".", "") if comma and "," in d else d).replace(",", comma))
            for value, d in digits.items()
        }
    except ValueError:  # A date, as in 31.12.2024.
        return {}
    values = sorted(numbers, key=numbers.__getitem__)
    if len(set(numbers.values())) <= MOST_LEVELS:
        return {value: f"{numbers[value]:.15g}" for value in values}
    cuts = np.quantile(
        [numbers[v] for v in counts.elements() if v in numbers], np.arange(1, RANGES) / RANGES
    )
    ranges = np.searchsorted(cuts, [numbers[value] for value in values]).tolist()
    lowest = dict(zip(reversed(ranges), reversed(values), strict=True))
    highest = dict(zip(ranges, values, strict=True))
    ends = {n: dict.fromkeys(f"{numbers[v]:.15g}" for v in (lowest[n], highest[n])) for n in lowest}
    return {value: " to ".join(ends[n]) for value, n in zip(values, ranges, strict=True)}


def _digits(value: str) -> str | None:
    """A number's sign, digits, points and commas. Accounts write -3 as (3) or 3-."""
    text = _THOUSANDS.sub("", value.casefold())
    negative = _NEGATIVE.fullmatch(text)
    match = _NUMBER.fullmatch("".join(negative.groups("")) if negative else text)
    return ("-" if negative else "") + match[1] if match else None


def _by_serial(counts: Counter[str], column: str) -> dict[str, str]:
    """The periods of a column that is named for dates, and has Excel's numbers for them."""
    serials = {v: int(v[:5]) for v in counts if re.fullmatch(r"\d{5}([.,]\d+)?", v)}
    days = {v: _EXCEL_EPOCH + timedelta(n) for v, n in serials.items() if n in _EXCEL_DAYS}
    return _periods(days) if _DATED.search(column.casefold()) and _covers(days, counts) else {}


def _by_date(counts: Counter[str], column: str) -> dict[str, str]:
    """Each value's period, the earliest first. Empty if they are not dates."""
    readings = [
        {value: day for value in counts if (day := _date(value, (*_DATE_FORMATS, *order)))}
        for order in (_DAY_FIRST, _MONTH_FIRST)
    ]
    days, other = sorted(readings, key=len, reverse=True)
    if not _covers(days, counts):
        return {}
    if len(other) == len(days) and other != days:
        doubtful = next(value for value in days if days[value] != other.get(value))
        raise ScriptsError(
            f"In the column '{column}', '{doubtful}' may have the day or the month first. Write "
            "the dates as 2024-12-31."
        )
    return _periods(days)


def _periods(days: Mapping[str, date]) -> dict[str, str]:
    for period in _PERIODS[2:] if all(day.day == 1 for day in days.values()) else _PERIODS:
        if len(set(map(period, days.values()))) <= MOST_LEVELS:
            break
    return {value: period(days[value]) for value in sorted(days, key=days.__getitem__)}


def _date(value: str, formats: Iterable[str]) -> date | None:
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _TIME.sub("", value.casefold()))
    text = " ".join(re.findall(r"[^\W_]+", text)).replace("sept ", "sep ")
    for format in formats if any(map(str.isdigit, text)) else ():
        with suppress(ValueError):
            return datetime.strptime(text, format).date()
    return None
