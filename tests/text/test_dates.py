import pytest

from anchorlens.text.dates import are_dates, periods_of, year_of


@pytest.mark.parametrize(
    "value",
    ["1850", "1850.0", "1850s", "c. 1850", "1850-1860", "3 May 1850", "03/05/1850", "18500503", "1850-05-03T10:00Z"],
)
def test_the_usual_spellings(value):
    assert year_of(value) == 1850


def test_other_columns_are_no_dates():
    assert [are_dates(values) for values in (["1", "2"], ["3/5/50", "4/5/51"], list(map(str, range(3000))))] == [
        False
    ] * 3


def test_years_are_binned_in_order_and_an_unreadable_one_has_no_period():
    periods = periods_of([str(year) for year in range(1999, 1799, -2)] + ["unknown"])
    assert periods[-1] is None
    assert [period.title for period in sorted(set(periods[:-1]))] == [
        f"{year}–{year + 19}" for year in range(1800, 2000, 20)
    ]


@pytest.mark.parametrize(
    ("values", "titles"),
    [
        (["13/01/2020", "02/03/2020"], ["2020-01", "2020-03"]),
        (["01/13/2020", "02/03/2020"], ["2020-01", "2020-02"]),
        (["01/04/2020", "02/03/2020"], ["2020", "2020"]),
        (["Dec 5, 2020", "2020-02-01"], ["2020-12", "2020-02"]),
    ],
)
def test_months_are_used_only_where_their_place_is_sure(values, titles):
    assert [period.title for period in periods_of(values)] == titles
