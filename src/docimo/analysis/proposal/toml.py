"""Writing the lines of a study file. Names from the files stay inside their quotes."""

import json
import re
import textwrap
from collections.abc import Sequence

_WIDTH = 96


def setting(key: str, value: object, remark: str = "") -> str:
    key = _key(key)
    text = f"{key} = {literal(value)}"
    if isinstance(value, list) and len(text) > _WIDTH:
        text = "\n".join([f"{key} = [", *(f"    {literal(item)}," for item in value), "]"])
    return f"{text}  # {_one_line(remark)}" if remark else text


def optional(key: str, value: object, remark: str = "") -> str:
    """A setting that the user may switch on."""
    return textwrap.indent(setting(key, value, remark), "# ")


def comment(text: str) -> str:
    return textwrap.fill(_one_line(text), _WIDTH, initial_indent="# ", subsequent_indent="# ")


def section(*keys: str) -> str:
    return f"\n[{'.'.join(map(_key, keys))}]"


def one_or_list(values: Sequence[str]) -> str | list[str]:
    return values[0] if len(values) == 1 and "," not in values[0] else list(values)


def literal(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {literal(v)}" for k, v in value.items()) + " }"
    # What JSON writes for a text, a number or a list is TOML too, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else literal(key)


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text)
