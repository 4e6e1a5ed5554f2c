"""Dates as exports and spreadsheets write them."""

import datetime as dt
import re
from functools import lru_cache

from recommender.text import fold

_MONTH_NAMES = (
    "jan ene gen", "feb fev", "mar maa", "apr avr abr", "may mai mei mag", "jun juin giu",
    "jul juil lug", "aug aou ago", "sep set", "oct okt ott out", "nov", "dec dez dic",
)  # fmt: skip
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_TIME = re.compile(r"\d\d?:\d\d.*")
_SPREADSHEET_DAY = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")


@lru_cache(maxsize=1024)
def year_in(text: str) -> int | None:
    # A spreadsheet may have given the year a thousands separator.
    match = _YEAR.search(re.sub(r"^([12])[,.'’\s](\d{3})(?:[.,]0+)?$", r"\1\2", text))
    return int(match[0]) if match else None


def is_partial(text: str) -> bool:
    """Whether the text rightly gives no day, as "2024-05" and "Spring 2024" do."""
    has_day = _YEAR_FIRST.match(text) or _YEAR_LAST.match(text)
    return year_in(text) is not None and (not has_day or text.endswith("00"))


def readings(text: str) -> tuple[dt.date | None, dt.date | None]:
    """The full date that the text is when days come first, and when months do.

    The two are equal for a date that cannot be misread, and both None for what is no full date.
    """
    if match := _YEAR_LAST.match(text):
        one, other, year = int(match[1]), int(match[3]), _full_year(match[4])
        day_first = _date(year, other, one)
        # Those who write dots put the day first.
        return day_first, day_first if match[2] == "." and day_first else _date(year, one, other)
    date = _unambiguous(text)
    return date, date


def day_in(text: str) -> dt.date | None:
    """The day that the text names, if it can be read in only one way."""
    days = set(readings(text.strip()[:200])) - {None}
    return days.pop() if len(days) == 1 else None


def _unambiguous(text: str) -> dt.date | None:
    if match := _YEAR_FIRST.match(text):
        return _date(*map(int, filter(None, match.groups())))
    if _SPREADSHEET_DAY.fullmatch(text):
        return dt.date(1899, 12, 30) + dt.timedelta(days=int(text[:5]))
    if match := _UNIX_TIME.fullmatch(text):
        return dt.datetime.fromtimestamp(int(match[1]), dt.UTC).date()
    words = re.findall(r"[a-z]+|[0-9]{1,9}", fold(_TIME.sub("", text)))
    months = [month for word in words if (month := _MONTHS.get(word[:4], _MONTHS.get(word[:3])))]
    numbers = sorted((word for word in words if word.isdigit()), key=len)
    if not months or len(numbers) != 2 or len(numbers[0]) > 2:
        return None
    # A weekday comes first, and "mardi" begins like March.
    return _date(_full_year(numbers[1]), months[-1], int(numbers[0]))


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 69 else 1900)


def _date(year: int, month: int, day: int) -> dt.date | None:
    try:
        return dt.date(year, month, day) if 1500 <= year < 2200 else None
    except ValueError:
        return None
