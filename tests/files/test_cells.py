"""Numbers and dates as people write them."""

from datetime import date

import numpy as np
import pytest

from docimo import InputError, Source
from docimo.files.dates import read_dates
from docimo.files.numbers import read_counts, read_numbers, read_tallies
from docimo.files.reading import Reading


@pytest.fixture
def column(write):
    def read(reader, cells, **settings):
        path = write("a.csv", "id;x\n" + "".join(f"r;{cell}\n" for cell in cells))
        reading = Reading(Source(path, **settings))
        return list(reader(reading, reading.collect(["x"]), ["x"])[0])

    return read


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["4,5", "4.25", " 3", "−1", "1e2", "", "NA"], [4.5, 4.25, 3, -1, 100, np.nan, np.nan]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1.234", "2.5"], [1.234, 2.5]),
        (["1,234.5", "1 234,5", "1.234.567", "0,125"], [1234.5, 1234.5, 1234567, 0.125]),
        (
            ["97.3%", "97,3 %", "%97,3", "５０％", "-2%", "62", "0"],
            [97.3, 97.3, 97.3, 50, -2, 62, 0],
        ),
        (["97,125%", "3\u202f%"], [97.125, 3]),
    ],
)
def test_numbers(column, cells, numbers):
    assert column(read_numbers, cells) == pytest.approx(numbers, nan_ok=True)


def test_a_number_that_reads_either_way_needs_the_decimal_mark(column):
    with pytest.raises(InputError, match=r"row 3.*--decimal"):
        column(read_numbers, ["7", "1.234"])
    assert column(read_numbers, ["7", "1.234"], decimal=",") == [7, 1234]


@pytest.mark.parametrize("cell", ["inf", "4 stars", "1,23,4", "#DIV/0!", "%", "5%%", "%5%", "1%2"])
def test_what_is_no_number(column, cell):
    with pytest.raises(InputError, match="is not a number"):
        column(read_numbers, ["1", cell])


def test_a_bare_fraction_among_percentages_is_refused(column):
    with pytest.raises(InputError, match=r"row 3.*0\.62% or 62%"):
        column(read_numbers, ["97%", "0.62"])


@pytest.mark.parametrize("reader", [read_counts, read_tallies])
def test_a_percentage_is_no_count_of_people(column, reader):
    with pytest.raises(InputError, match=r"row 3.*'40%' is a percentage.*number of people"):
        column(reader, ["12", "40%"])


def test_a_mark_in_a_count_groups_thousands(column):
    assert column(read_counts, ["1.354", "12", "2.000"]) == [1354, 12, 2000]
    assert column(read_counts, ["12.000", "3.000"]) == [12, 3]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-04", "2024-12-31T23:59:00+01:00"],
        ["04/03/2024", "31/12/2024 10:00"],
        ["3/4/24", "12/31/24 1:00 PM"],
        ["4.3.2024", "2024/12/31"],
        ["4 marzo 2024", "Dec 31, 2024"],
        ["04-Mär-24", "20241231"],
        ["45355", "45657.5"],
    ],
)
def test_dates(column, cells):
    assert column(read_dates, [*cells, "", "NA"]) == [
        date(2024, 3, 4),
        date(2024, 12, 31),
        None,
        None,
    ]


def test_a_date_that_reads_either_way_needs_the_order(column):
    with pytest.raises(InputError, match="--dates"):
        column(read_dates, ["03/04/2024"])
    assert column(read_dates, ["03/04/2024"], dates="mdy") == [date(2024, 3, 4)]
    with pytest.raises(InputError, match="order of the others"):
        column(read_dates, ["13/04/2024", "04/13/2024"])
