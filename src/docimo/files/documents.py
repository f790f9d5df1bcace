"""TOML and JSON files that users give, read within limits on their size and depth.

Both functions raise OSError if the file cannot be read, and ValueError if it cannot be parsed.
"""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

MAX_TOML_BYTES = 5_000_000
MAX_JSON_BYTES = 50_000_000
MAX_DEPTH = 12

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(
    rf"(?:^|[{{,\[])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}", re.MULTILINE
)
_TOO_DEEP = f"its keys or lists are nested more than {MAX_DEPTH} deep"


class LimitError(ValueError):
    """The file is too large or too deep. The message continues a sentence about the file."""


def read_toml(path: Path) -> dict[str, Any]:
    text = re.sub("\r\n?", "\n", _contents(path, MAX_TOML_BYTES).decode("utf-8-sig"))
    # The parser's memory grows with the square of a dotted key's length, so this comes first.
    if _DEEP_KEY.search(text):
        raise LimitError(_TOO_DEEP)
    return dict(_parsed(lambda: tomllib.loads(text)))


def read_json(path: Path) -> Any:
    contents = _contents(path, MAX_JSON_BYTES)
    return _parsed(lambda: json.loads(contents))


def _contents(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        contents = file.read(limit + 1)
    if len(contents) > limit:
        raise LimitError(f"it is past the limit of {limit // 10**6} MB")
    return contents


def _parsed(parse: Callable[[], Any]) -> Any:
    try:
        document = parse()
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        level = [
            value
            for outer in level
            if isinstance(outer, dict | list)
            for value in (outer.values() if isinstance(outer, dict) else outer)
        ]
    if level:
        raise LimitError(_TOO_DEEP)
    return document
