"""One section of a proposed study file, as it takes shape."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from docimo.analysis.proposal.columns import Column, names_of
from docimo.analysis.proposal.toml import comment, one_or_list, optional, setting
from docimo.analysis.study.sections import TO_FILL_IN


@dataclass
class Draft:
    name: str
    lines: list[str] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    asked: list[str] = field(default_factory=list)
    """The settings that only the user can fill in."""
    in_doubt: dict[str, str] = field(default_factory=dict)
    """For a column, the setting that will decide its use."""
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each reason, the columns that are not used."""
    questions: dict[str, "Draft"] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    """The terms that occur."""

    def set(self, key: str, value: object, remark: str = "") -> None:
        self.settings[key] = value
        self.lines.append(setting(key, value, remark))

    def name_columns(self, key: str, columns: Sequence[Column], remark: str = "") -> None:
        if columns:
            self.set(key, one_or_list(names_of(columns)), remark)

    def ask(self, key: str, seen: str = "", about: Iterable[Column] = ()) -> None:
        """`seen` says what the cells show, and how to answer."""
        if seen:
            self.say(seen)
        self.lines.append(setting(key, TO_FILL_IN))
        self.asked.append(key)
        for column in about:
            self.in_doubt.setdefault(column.name, key)

    def say(self, text: str) -> None:
        self.lines.append(comment(text))

    def offer(self, key: str, value: object, remark: str = "") -> None:
        self.lines.append(optional(key, value, remark))

    def leave_out(self, columns: Iterable[Column], reason: str) -> None:
        """The first reason that is given for a column stands."""
        explained = {name for names in self.left_out.values() for name in names}
        for column in columns:
            if column.name not in explained:
                self.left_out[reason].append(column.name)

    def word_question(self, name: str, wording: str) -> None:
        if wording:
            self.question(name).set("wording", wording)
        else:
            self.question(name).offer("wording", "")

    def question(self, name: str) -> "Draft":
        """The section that describes one question."""
        return self.questions.setdefault(name, Draft(name))
