import numpy as np
import pytest

FIT = (
    "--rating",
    "mean",
    "--best",
    5,
    "--worst",
    1,
    "--for",
    "size,level",
    "--respondents",
    "answers",
)


@pytest.fixture
def text():
    """Synthetic course means."""
    rng = np.random.default_rng(0)
    lines = [
        f"{n:05},T{n % 12},{size},{('Bachelor', 'Master')[n % 2]},{size // 3},"
        f"{4.4 - size / 300 + rng.uniform(-0.9, 0.5):.2f}"
        for n, size in enumerate(rng.integers(9, 150, 60))
    ]
    return "\n".join(["course,teacher,size,level,answers,mean", *lines, ""])


def test_json_has_the_promised_fields(cli, write, text):
    flags = ("--cluster", "teacher", "--lambda=-0.5")
    output = cli("adjust", write("a.csv", text), *FIT, *flags, "--format", "json").json
    row, model = output["rows"][1], output["model"]
    inputs = ["course", "teacher", "size", "level", "answers", "mean"]
    assert list(row)[:10] == [*inputs, "withheld", "expected", "adjusted", "outlier"]
    assert [type(row[name]) for name in inputs] == [str, str, int, str, int, float]
    assert row["course"] == "00001"
    assert (model["lambda"], model["clusters"]) == (-0.5, 12)
    assert [c["term"] for c in model["coefficients"]] == ["intercept", "size", "level=Master"]
    assert {"estimate", "se", "p"} < set(model["coefficients"][0])
    assert [(test["factor"], test["df"]) for test in model["tests"]] == [("size", 1), ("level", 1)]


def test_a_german_spreadsheet_gives_the_same_result(cli, write, text):
    german = "Evaluation\r\n\r\n" + text.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    plain, other = (
        cli("adjust", write(name, content), *FIT, "--format", "json").json
        for name, content in (("a.csv", text), ("b.csv", german))
    )
    assert other == plain


def test_a_saved_model_applies_later(cli, write, text, tmp_path):
    path, model = write("a.csv", text), tmp_path / "out" / "model.json"
    first = cli("adjust", path, *FIT, "--save", model, "-o", model.parent, "--format", "json").json
    later = cli("adjust", path, "--model", model, "--format", "json").json
    assert [row["adjusted"] for row in later["rows"]] == [row["adjusted"] for row in first["rows"]]
    assert later["model"] == first["model"]


def test_a_hypothesis_is_tested_and_worded(cli, write, text):
    run = ("adjust", write("a.csv", text), *FIT, "--test", "0 1 0 = 0", "--test", "-1 0 0;0 0 1")
    model = cli(*run, "--format", "json").json["model"]
    assert [test["df"] for test in model["hypotheses"]] == [1, 2]
    assert model["hypotheses"][0]["p"] == pytest.approx(model["tests"][0]["p"])
    assert "Test of 0 1 0 = 0: p " in cli(*run).out


def test_a_refusal_leaves_neither_model_nor_report(cli, write, text, tmp_path):
    path, model, folder = write("a.csv", text), tmp_path / "model.json", tmp_path / "out"
    bad = write("bad.csv", text + "x,T1,20,Master,9,6\n")
    done = cli("adjust", bad, *FIT, "--save", model, "-o", folder)
    assert "bad.csv, row 62, column 'mean'" in done.refusal
    assert "left as it is" in cli("adjust", path, *FIT, "--save", path, "-o", folder).refusal
    assert "is a file" in cli("adjust", path, *FIT, "--save", model, "-o", path).refusal
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["a.csv", "bad.csv"]
