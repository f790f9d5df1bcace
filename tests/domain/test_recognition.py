from itertools import combinations

import polars as pl
import pytest

import docimo
from docimo.analysis.questionnaire import AnswerSpec, scale_findings
from docimo.domain import recognition
from docimo.domain.label_sets import LABEL_SETS, NOT_APPLICABLE
from docimo.domain.scales import answer_key
from docimo.files.reading import Reading


def counts(answers, **settings):
    frame = pl.DataFrame({"q": answers})
    return docimo.score(frame, answers="q", min_answers=1, **settings).rows["counts"][0].to_list()


@pytest.mark.parametrize("name", LABEL_SETS)
def test_every_label_set_is_recognised_from_a_full_class(name):
    labels = LABEL_SETS[name].labels
    sizes = [30 + place for place in range(len(labels))]
    answers = [label.upper() for label, n in zip(labels, sizes, strict=True) for _ in range(n)]
    assert counts(answers) == sizes


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["Agree", "neither agree nor disagree", "strongly  agree."], [1, 1, 1, 0, 0]),
        (["decisamente si'", "Piu si che no", "DECISAMENTE NO"], [1, 1, 0, 1]),
        (["trifft voll zu", "teils-teils", "trifft eher nicht zu", "weiß nicht"], [1, 0, 1, 1, 0]),
        (["1 - Strongly agree", "Neutral (3)", "5 = Strongly disagree"], [1, 0, 1, 0, 1]),
        (["tout a fait d’accord", "Neutre", "Plutôt pas d'accord", "NSP"], [1, 0, 1, 1, 0]),
        (["Muy de acuerdo", "de acuerdo", "Indiferente", "NS/NC"], [1, 1, 1, 0, 0]),
        (["Concordo plenamente", "Concordo", "Neutro", "Nao se aplica"], [1, 1, 1, 0, 0]),
        (["Immer", "häufig", "gelegentlich", "selten", "nie"], [1, 1, 1, 1, 1]),
        (["Ja", "ja", "Nein"], [2, 1]),
        (["Excellent", "Very good", "Fair"], [1, 1, 0, 1, 0]),
    ],
)
def test_labels_as_people_type_them(answers, expected):
    assert counts(answers) == expected


def test_a_few_answers_without_a_neutral_one_fit_two_scales():
    answers = ["Strongly agree", "Agree", "Disagree", "Strongly disagree"]
    with pytest.raises(docimo.InputError, match=r"(?s)--scale agreement-4.*--scale agreement-5"):
        counts(answers)
    assert counts(answers, scale="agreement-5") == [1, 1, 0, 1, 1]


def test_the_other_questions_show_that_there_is_a_neutral_answer():
    frame = pl.DataFrame({"a": ["Agree", "Disagree"] * 10, "b": ["Neutral", "Strongly agree"] * 10})
    assert docimo.score(frame, answers="a,b").rows["counts"][0].to_list() == [0, 10, 0, 10, 0]


def test_a_stray_answer_among_known_labels_is_named():
    with pytest.raises(docimo.InputError, match=r"row 4, column 'q'.*'Agre'"):
        counts(["Agree", "Neutral", "Disagree", "Agre"])


def test_letter_grades_keep_their_signs():
    assert counts(["a+", "A", "A-", "A-"], scale="A+,A,A-") == [1, 1, 2]


def test_a_word_that_scales_place_differently_is_asked_about(cases):
    path = cases / "satisfactory_is_middle.csv"
    with pytest.raises(docimo.InputError, match=r"(?s)quality-5.*quality-satisfactory-5"):
        docimo.score(path, unit="Course", answers="Q1")
    rows = docimo.score(path, unit="Course", answers="Q1", scale="quality-satisfactory-5").rows
    assert rows["counts"][0].to_list() == [3, 4, 4, 0, 1]


@pytest.mark.parametrize("name", ["known_then_refused.csv", "known_then_refused_2.csv"])
def test_scales_with_two_middling_words(cases, name):
    rows = docimo.score(cases / name, unit="Course", answers="Q1,Q2").rows
    assert rows["counts"].to_list()[:2] == [[4, 3, 2, 2, 1]] * 2


def test_questions_may_word_their_middle_differently(cases):
    path, answers = cases / "best_question_dropped.csv", "The aims were clear..Help was easy to get"
    rows = docimo.score(path, unit="Course", answers=answers).rows
    assert rows.filter(question="overall")["sdi"][0] == pytest.approx(70)


def test_agree_and_disagree_alone_do_not_tell_the_scale(cases):
    settings = {"unit": "DISCIPLINA", "question": "PERGUNTA", "answers": "RESPOSTA"}
    with pytest.raises(docimo.InputError, match=r"(?s)concordancia-5.*concordancia-2"):
        docimo.score(cases / "long_portuguese.csv", **settings)
    rows = docimo.score(cases / "long_portuguese.csv", scale="concordancia-2", **settings).rows
    assert rows.filter(question="overall")["sdi"][0] == pytest.approx(71.43, abs=0.005)


def test_findings_tell_settled_from_doubtful_and_unknown():
    seen = {
        "settled": {"Oui": 3, "Non": 1, "Sans objet": 1},
        "doubtful": {"Agree": 3, "Strongly agree": 2},
        "stray": {"Yes": 5, "Yse": 1},
        "declared": {"1": 4},
    }
    reading = Reading(pl.DataFrame({"q": [1]}))
    found = scale_findings(reading, AnswerSpec(scales={"declared": "3..1"}), seen)
    assert {
        name: (f.scale and f.scale.labels, list(f.candidates)) for name, f in found.items()
    } == {
        "settled": (("Oui", "Non"), ["oui-non"]),
        "doubtful": (None, ["agreement-4", "agreement-5"]),
        "stray": (None, []),
        "declared": (("3", "2", "1"), []),
    }


def test_no_score_depends_on_the_order_of_the_label_sets(monkeypatch):
    def scorings(seen):
        found = recognition.recognise(seen, [seen]).values()
        return {(scale.points, *map(scale.position, seen)) for scale in found}

    scored = [scale for scale in LABEL_SETS.values() if not scale.ideal_in_middle]
    classes = [
        dict.fromkeys(c, 9) for s in scored if s.points < 6 for c in combinations(s.labels, 3)
    ]
    expected = [scorings(seen) for seen in classes]
    monkeypatch.setattr(recognition, "LABEL_SETS", dict(reversed(LABEL_SETS.items())))
    assert [scorings(seen) for seen in classes] == expected


@pytest.mark.parametrize("name", LABEL_SETS)
def test_each_word_has_one_meaning_in_a_label_set(name):
    scale = LABEL_SETS[name]
    for word, label in scale.synonyms.items():
        assert scale.position(word) == scale.labels.index(label)
    assert NOT_APPLICABLE.isdisjoint(map(answer_key, [*scale.labels, *scale.synonyms]))


def test_the_only_set_that_fits_is_not_taken_if_a_large_class_skips_one_of_its_points():
    answers = ["Definitely yes", "More yes than no", "Definitely no"]
    assert counts(answers * 5) == [5, 5, 0, 5]
    with pytest.raises(docimo.InputError, match="List its labels"):
        counts(answers * 40)
