"""A column of years or dates, put in order and into periods."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

MIN_DATED_SHARE = 0.8
MAX_PERIODS = 12
USAGES_A_PERIOD = 10
YEARS_A_PERIOD = (1, 2, 5, 10, 20, 50, 100, 200, 500)
MAX_YEARS_BY_MONTH = 3
_YEAR = re.compile(r"(?<![\d,])(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d{4}")


class Period(NamedTuple):
    """`start` is in years."""

    start: float
    title: str


def year_of(value: str) -> int | None:
    """Of 1850, 1850s, c. 1850, 1850-1860, 3 May 1850, 03/05/1850 or 18500503. Two digits name no century."""
    match = _YEAR.search(value) if len(value) <= 60 else None
    return int(match[1]) if match else None


def are_dates(values: Collection[str]) -> bool:
    given = {value for value in values if value.strip()}
    return len(given) > 1 and sum(year_of(value) is not None for value in given) >= MIN_DATED_SHARE * len(given)


def periods_of(values: Sequence[str]) -> list[Period | None]:
    """Each value's period, in the finest division that leaves enough in each."""
    years = {value: year for value in values if (year := year_of(value))}
    most = min(max(len(values) // USAGES_A_PERIOD, 3), MAX_PERIODS)
    chosen: dict[str, Period] = {}
    for division in _divisions(years):
        count = len(set(division.values()))
        if count > 1 or not chosen:
            chosen = division
        if count <= most:
            break
    return [chosen.get(value) for value in values]


def _divisions(years: dict[str, int]) -> Iterator[dict[str, Period]]:
    if len(set(years.values())) == len(years):
        yield {value: Period(year, value.removesuffix(".0")) for value, year in years.items()}
    elif max(years.values()) - min(years.values()) < MAX_YEARS_BY_MONTH:
        yield from _parts_of_years(list(years))
    for step in YEARS_A_PERIOD:
        starts = {value: year - year % step for value, year in years.items()}
        yield {value: Period(start, _span(start, step)) for value, start in starts.items()}


def _span(start: int, years: int) -> str:
    return {1: f"{start}", 10: f"{start}s"}.get(years, f"{start}–{start + years - 1}")


def _parts_of_years(values: list[str]) -> Iterator[dict[str, Period]]:
    """Months and quarters, unless a date has no month, or none shows whether days or months come first."""
    import pandas as pd

    numbers = [(int(match[1]), int(match[2])) for match in map(_DAY_AND_MONTH.match, values) if match]
    day_first, month_first = (any(pair[place] > 12 for pair in numbers) for place in (0, 1))
    if (numbers and day_first == month_first) or any(len(value.strip()) <= 4 for value in values):
        return
    dates = pd.to_datetime(values, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    if dates.hasnans:
        return
    dated = dict(zip(values, dates, strict=True))
    yield {value: Period(date.year + (date.month - 1) / 12, f"{date:%Y-%m}") for value, date in dated.items()}
    yield {
        value: Period(date.year + (date.quarter - 1) / 4, f"{date.year} Q{date.quarter}")
        for value, date in dated.items()
    }
