import pytest

from docimo import InputError
from docimo.domain.terms import in_order, is_season, looks_like_term, merged


@pytest.mark.parametrize(
    "terms",
    [
        ["2020-autumn", "2021-spring", "2021-autumn"],
        ["Fall 2022", "Winter 2023", "Spring 2023", "Summer 2023"],
        ["SoSe 2023", "WiSe 2023/24", "SoSe 2024"],
        ["SS23", "WS23", "SS24"],
        ["2023/24 autumn", "2023/24 spring", "2024/25 autumn"],
        ["2/2023", "1/2024", "2/2024"],
        ["2023/24 S1", "2023/24 S2", "2024/25 S1"],
        ["T9", "T10"],
        ["S9", "S10"],
        ["F23", "S24", "F24"],
        ["F22", "W23", "S23", "F23"],
        ["E22", "F23", "E23"],
        ["2023S", "2023W", "2024S"],
        ["2023W", "2024S", "2024W"],
        ["HT23", "VT24", "ST24", "HT24"],
        ["Höstterminen 2023", "Vårterminen 2024", "Hösten 2024"],
        ["A23", "H24", "E24", "A24"],
        ["Automne 2023", "Printemps 2024", "Semestre d'automne 2024"],
        ["Otoño 2023", "Primavera 2024", "Verano 2024", "otono 2024"],
        ["Outono 2023/24", "Primavera 2023/24", "Outono 2024/25"],
        ["Semestre autunnale 2023", "Semestre primaverile 2024", "Semestre autunnale 2024"],
        ["1º semestre 2023/24", "2º semestre 2023/24", "1.º Semestre 2024/2025"],
        ["1er semestre 2023-2024", "2e semestre 2023-2024", "1er semestre 2024-2025"],
        ["I semestre a.a. 2023/24", "II semestre a.a. 2023/24", "Primo semestre 2024/25"],
        ["Primer cuatrimestre 2023", "Segundo cuatrimestre 2023", "Primer cuatrimestre 2024"],
        ["2023 1", "2023 2", "2024 1"],
        ["2023A", "2023B", "2024A"],
        ["2023 Spring", "2023 Fall", "2024 Spring"],
        ["2023/24", "2024/25", "2026"],
        ["2022-spring", "2022-autumn", "2024/25", "2026 1"],
        ["1998/99", "1999/00", "2000/01"],
        ["2011-10", "2011-12", "2012-01"],
        ["Fall 2022", "SoSe 2023", "Herbst 2023"],
        ["Winter 2023", "Spring 2024", "Winter 2024"],
        ["Summer 2023", "Winter 2023"],
    ],
)
def test_terms_fall_into_calendar_order(terms):
    assert in_order(sorted(terms, reverse=True)) == terms
    assert in_order(sorted(terms)) == terms


def test_an_unclear_order_has_to_be_declared():
    with pytest.raises(InputError, match="terms = "):
        in_order(["late", "early"])
    assert in_order(["late", "early"], ["Early", "Late"]) == ["early", "late"]
    with pytest.raises(InputError, match="lacks 'late'"):
        in_order(["late", "early"], ["early"])


@pytest.mark.parametrize(
    "terms",
    [
        ["Winter 2023", "Spring 2023"],
        ["Hiver 2024", "Été 2024"],
        ["2024/25", "2025"],
        ["2024 1", "2024 Spring"],
        ["Fall 2023", "Autumn 2023"],
        ["2023 S2", "2023 Q3"],
        ["1º semestre 2023/24", "2º semestre 2023"],
        ["Spring", "Fall"],
        ["Group 12", "2024 Spring"],
    ],
)
def test_what_can_be_read_two_ways_is_asked(terms):
    with pytest.raises(InputError, match="not clear from their names"):
        in_order(terms)


@pytest.mark.parametrize(
    ("arranged", "new", "expected"),
    [
        ("2025-spring,2026-spring", "2024/25", "2024/25,2025-spring,2026-spring"),
        ("2024-autumn,2026-spring,Pilot", "2024/25", "2024-autumn,2024/25,2026-spring,Pilot"),
        ("Pilot,Fall 2024", "Spring 2024,Extra", "Pilot,Spring 2024,Fall 2024,Extra"),
        ("T1,T3", "T2", "T1,T2,T3"),
        ("Autumn 24,Spring 24,Autumn 25", "Spring 25", "Autumn 24,Spring 24,Autumn 25,Spring 25"),
    ],
)
def test_new_terms_join_an_order_that_stays(arranged, new, expected):
    assert merged(arranged.split(","), new.split(",")) == expected.split(",")


TERMS = [
    "F23",
    "2023W",
    "2024/25",
    "HT23",
    "1º semestre 2023/24",
    "2024 1",
    "2024 Spring",
    "WS 23/24",
]
SEASONS = ["Spring", "fall term", "HT", "WiSe", "Otoño", "1º semestre", "Semester 2", "II semestre"]
NEITHER = ["2024", "20241", "3.5", "23.1", "18-19", "F", "Q1", "S1", "I", "First", "", "BIO 2010"]
NEITHER += ["2024-01-02", "A101", "Spring Boot 2024", "Winter sports", "Year 1", "Q12", "9" * 5000]


@pytest.mark.parametrize("text", TERMS + SEASONS + NEITHER, ids=lambda text: text[:20])
def test_cells_that_name_a_term_or_a_season(text):
    assert (looks_like_term(text), is_season(text)) == (text in TERMS, text in SEASONS)
