import json

import pytest

from docimo.analysis.adjust.saved import load_model
from docimo.analysis.study.file import load_study
from docimo.domain.errors import InputError, OutputError
from docimo.files.documents import MAX_TOML_BYTES, read_toml
from docimo.reports.folder import MANIFEST, replacing

DEEP_TOML = {
    "arrays": "terms = " + "[" * 600 + "]" * 600,
    "arrays that parse": "terms = " + "[" * 100 + "]" * 100,
    "inline tables": "policy = " + "{a = " * 600 + "1" + "}" * 600,
    "dotted key": "a." * 2000 + "a = 1",
    "quoted key": "title = 'x'\n" + '"a\\"" . \'b\' . ' * 1000 + "a = 1",
    "header": "[[" + "a." * 2000 + "a]]",
    "inline key": "policy = {b = 1, " + "a." * 2000 + "a = 1}",
}


@pytest.mark.parametrize("kind", DEEP_TOML)
def test_a_deep_study_file_is_refused(tmp_path, kind):
    (tmp_path / "study.toml").write_text(DEEP_TOML[kind])
    with pytest.raises(InputError, match="nested more than 12 deep"):
        load_study(tmp_path / "study.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [("#" * (MAX_TOML_BYTES + 1), "limit of 5 MB"), ("format = " + "1" * 5000, "not a study")],
    ids=["file", "number"],
)
def test_a_huge_study_file_is_refused(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_study(tmp_path / "study.toml")


def test_dots_and_brackets_in_text_are_not_nesting(tmp_path):
    notice = "Read this. " * 200 + "[" * 200 + "." * 200
    (tmp_path / "study.toml").write_text(f'notice = "{notice}"\na.b."c.d" = [[1]]')
    assert read_toml(tmp_path / "study.toml") == {"notice": notice, "a": {"b": {"c.d": [[1]]}}}


@pytest.mark.parametrize("depth", [500, 100_000])
def test_deep_json_is_neither_a_model_nor_a_manifest(tmp_path, depth):
    start = json.dumps({"format": "docimo-adjust", "version": 1})[:-1]
    file = tmp_path / MANIFEST
    file.write_text(start + ', "files": ' + "[" * depth + "]" * depth + "}")
    with pytest.raises(InputError, match="not a saved model"):
        load_model(file)
    with pytest.raises(OutputError, match="not a docimo report"), replacing(tmp_path):
        pass
    assert file.exists()
