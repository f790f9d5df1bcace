"""The templates' environment, with the filters that round and word figures."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from docimo.domain.text import counted, plural
from docimo.reports import figures, sentences
from docimo.version import __version__


@cache
def report_environment(*first: BaseLoader) -> Environment:
    """`first` are searched before the reports' own templates."""
    environment = Environment(
        loader=ChoiceLoader([*first, PackageLoader("docimo.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        rounded=figures.rounded,
        signed=figures.signed,
        percent=figures.percent,
        whole_percents=figures.whole_percents,
        counted=counted,
        plural=plural,
        settings_lines=_settings_lines,
    )
    environment.globals.update(
        sentences=sentences, answer_colours=figures.answer_colours, version=__version__, zip=zip
    )
    return environment


def _settings_lines(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _settings_lines(value, f"{prefix}{name}.")
        elif isinstance(value, list | tuple):
            if value:
                yield prefix + name, ", ".join(map(str, value))
        elif value is not None and value != "" and value is not False:
            yield prefix + name, str(value)
