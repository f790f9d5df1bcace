from datetime import date

import pytest

from docimo.files.dates import parse_date

YEARS = [
    "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
    "JANVIER FEVRIER MARS AVRIL MAI JUIN JUILLET AOUT SEPTEMBRE OCTOBRE NOVEMBRE DECEMBRE",
    "ene feb mar abr may jun jul ago sep oct nov dic",
    "jan fev março abr maio jun julho ago set out nov dez",
    "Jän Feb Mrz Apr Mai Jun Jul Aug Sept Okt Nov Dez",
]


@pytest.mark.parametrize("year", YEARS)
def test_month_names(year):
    days = [parse_date(f"5 {name} 2024", "mdy") for name in year.split()]
    assert days == [date(2024, month, 5) for month in range(1, 13)]


@pytest.mark.parametrize(
    "text",
    [
        "1er août 2023",
        "1 aou\u0302t 2023",
        "mar. 1 août 2023",
        "martes, 1 de agosto de 2023",
        "terça-feira, 1º de agosto de 2023",
        "1-ago-23 (mar)",
    ],
)
def test_words_around_the_month_do_not_matter(text):
    assert parse_date(text, "dmy") == date(2023, 8, 1)


@pytest.mark.parametrize("text", ["5 jui 2024", "5 marraskuuta 2024", "5 jan-feb 2024"])
def test_a_month_is_never_guessed(text):
    assert parse_date(text, "dmy") is None
