"""The lists of words that docimo knows, as data files."""

import tomllib
from pathlib import Path
from typing import Any


def word_list(name: str) -> dict[str, Any]:
    """The contents of one of this folder's files, named without its ending."""
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))
