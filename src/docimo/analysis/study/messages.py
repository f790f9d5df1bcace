"""Messages name the command's flags. While a study runs, they name its keys instead."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from docimo.domain.errors import DocimoError

# Users' own text stands in single quotes, and is passed over.
_QUOTED_OR_FLAG = re.compile(
    r"""(?<!\w)'[^'\n]*'(?!\w)
    |(?<![\w-])--(?P<flag>[a-z][a-z-]*[a-z])
     (?:[ =](?P<value>
        "[^"\n]*" | [.,](?=[ )]) | [A-Z]{3,}\b  # Quoted text, a decimal mark or a placeholder.
        | -?\w+(?:(?:\.\.|[.,-])\w+)+ | -?\w*\d\w*  # A list, a range or a number.
        | dmy[ ]or[ ]mdy | first[ ]or[ ]last | teachers | indicators
     ))?""",
    re.VERBOSE,
)
_RENAMED = {"answers": "columns", "unit": "course", "by": "split", "rater": "respondent"}
_WHOLE = {
    "no-percent": "`percent = false`",
    "keep-totals": "`keep_totals = true`",
    "no-pdf": "--no-pdf",
    "template": "--template",
    "save": "--save",
    "reverse": "`reverse = true` under [questions.NAME]",
    "middle": "`middle = true` under [questions.NAME]",
}


@contextmanager
def in_section(section: str) -> Iterator[None]:
    try:
        yield
    except DocimoError as error:
        message = in_study_terms(str(error), section)
        if message == str(error):
            raise
        lead = "" if f"[{section}]" in message else f"In [{section}]: "
        raise type(error)(lead + message) from None


def in_study_terms(message: str, section: str = "") -> str:
    """As from "(--best 5 --worst 1)" to "(`best = 5`, `worst = 1`)"."""

    def reworded(match: re.Match[str]) -> str:
        flag, value = match["flag"], match["value"]
        if flag is None:
            return match[0]
        if flag in _WHOLE:
            return _WHOLE[flag] + (f" {value}" if value else "")
        key = _RENAMED.get(flag, flag.replace("-", "_"))
        text = f"`{key}`"
        if value:
            choices = [value] if value.startswith('"') else value.split(" or ")
            text = " or ".join(f"`{key} = {_as_toml(choice)}`" for choice in choices)
        return f"{text} under [policy]" if key == "min_answers" and section != "panel" else text

    return _QUOTED_OR_FLAG.sub(reworded, message).replace("` `", "`, `")


def _as_toml(value: str) -> str:
    if re.fullmatch(r'-?\d+(\.\d+)?|".*"', value):
        return value
    return f"[{value}]" if re.fullmatch(r"\d+(,\d+)+", value) else f'"{value}"'
