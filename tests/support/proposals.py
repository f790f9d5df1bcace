"""Answering what `docimo init` asks, as a user would."""

import json
import re
import tomllib


def filled_in(proposal, **answers):
    """The study file's path, after replacing the "?" of each of these settings."""
    text = proposal.path.read_text(encoding="utf-8")
    for key, value in answers.items():
        written = json.dumps(value, ensure_ascii=False)
        text, asked = re.subn(rf'^{key} = "\?"', lambda _: f"{key} = {written}", text, flags=re.M)  # noqa: B023
        assert asked, f"{key} was not asked"
    proposal.path.write_text(text, encoding="utf-8")
    return proposal.path


def settings_of(proposal, section="answers"):
    return tomllib.loads(proposal.text)[section]


def uses_of(files):
    """Each column's use, as in "the course", "? course" or "left out: empty"."""

    def worded(use):
        if use.used is None:
            return f"? {use.depends_on}"
        return use.how if use.used else f"left out: {use.how}"

    return {name: worded(use) for file in files for use in file.columns for name in use.columns}
