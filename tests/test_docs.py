"""The manual names every command, flag, function and study setting, and its examples run."""

import re
import shlex
import shutil
from pathlib import Path
from typing import get_args

import pytest

import docimo
from docimo.analysis.study.file import Study
from docimo.analysis.study.sections import Section
from docimo.cli import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
REFERENCE = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
SERVICE = {"serve", "check", "backup", "restore"}
"""These need a running service or its settings, and tests/web runs them."""


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def commands(page):
    """The words of each documented call, and the output that a console block shows for it."""
    for block in examples(page, "(?:sh|console)"):
        block = block.replace("\\\n", "")
        calls = re.findall(r"^docimo (.*)()", block, re.M)
        calls += re.findall(r"^\$ docimo (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
        for line, shown in calls:
            if (words := shlex.split(line, comments=True))[0] not in SERVICE:
                yield words, shown


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_flag_is_documented(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    flags = set(re.findall(r"--[a-z][a-z-]+", cli(command, "--help").out))
    assert flags
    assert f"`docimo {command}`" in REFERENCE
    assert flags <= set(re.findall(r"--[a-z][a-z-]+", MANUAL))


def test_every_public_name_of_the_library_is_documented():
    public = {name for name in docimo.__all__ if not name.startswith("_")}
    assert public <= set(re.findall(r"`docimo\.(\w+)", REFERENCE))


def test_every_study_setting_is_documented():
    def settings(model):
        for name, field in model.model_fields.items():
            yield field.alias or name
            for kind in (field.annotation, *get_args(field.annotation)):
                if isinstance(kind, type) and issubclass(kind, Section):
                    yield from settings(kind)

    named = set(re.findall(r"`[-\[]*(\w[\w-]*)|^(\w+) =", MANUAL, re.M))
    documented = {name.replace("-", "_") for pair in named for name in pair}
    assert set(settings(Study)) <= documented


def test_every_link_leads_to_a_page_and_heading():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
                assert anchor in {
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                }


@pytest.mark.parametrize(
    "page", [page for page in sorted(PAGES) if any(commands(page))], ids=lambda page: page.name
)
def test_the_examples_run_on_the_synthetic_university(
    cli, demo, tmp_path, monkeypatch, request, page
):
    monkeypatch.chdir(shutil.copytree(demo / "synthetic", tmp_path / "files"))
    shutil.copy("panel.csv", "grades.csv")  # As the web service calls its download.
    # The real data come last, so that all else has run where they are absent.
    calls = list(commands(page))
    real = [words for words, _ in calls if "teachingratings.csv" in words]
    for words, shown in calls:
        if words in real:
            continue
        saved = ">" in words
        done = cli(*(words[:-2] if saved else words))
        assert done.code == 0, done.err
        assert not shown or done.out == shown
        if saved:
            Path(words[-1]).write_text(done.out, encoding="utf-8")
        for study in Path().glob("*.toml"):
            text = study.read_text().replace('as_of = "?"', "as_of = 2026-09-30")
            study.write_text(text.replace('reverse = "?"', "reverse = true"))
    for program in examples(page, "python"):
        exec(program, {})
    for words in real:
        shutil.copy(request.getfixturevalue("shared") / "data/teachingratings.csv", ".")
        assert cli(*words).code == 0


def test_the_study_section_for_course_means_runs(demo, tmp_path, write):
    shutil.copy(demo / "synthetic/means.csv", tmp_path)
    (section,) = examples(ROOT / "docs/adjust.md", "toml")
    assert docimo.report(write("study.toml", section)).rows["adjusted"].count() > 200
