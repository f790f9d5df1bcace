"""The sections of a study file. Each is checked strictly, so that a misspelt key is an error."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationInfo,
    model_validator,
)

from docimo.analysis.questionnaire import Repeats
from docimo.analysis.withholding import MIN_ANSWERS
from docimo.domain.text import joined, listed, suggestion
from docimo.files.reading import FILE_NAME, Reading
from docimo.files.recoding import Recoding
from docimo.files.source import Source
from docimo.files.table import matches

Columns = str | list[str]
TO_FILL_IN = "?"
"""What `docimo init` writes where only the user can know."""


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise ValueError(f"there is no setting {key!r}. {suggestion(key, known)}")
        if blank := [key for key in known if isinstance(given, dict) and _is_blank(given.get(key))]:
            raise ValueError(f'fill in {joined(blank, 12)}, in place of "{TO_FILL_IN}".')
        return given


def starts_in(name: str, reading: Reading) -> bool:
    """Whether a table has this column, or the first one of this range."""
    first = name.partition("..")[0].strip()
    return bool(matches(name, reading.columns) or matches(first, reading.columns))


def _is_blank(value: object) -> bool:
    return value in (TO_FILL_IN, [TO_FILL_IN])


def _files_named(given: Any, info: ValidationInfo) -> Any:
    """Paths start at the study file's folder, and may hold a * for several files."""
    folder = Path((info.context or {}).get("folder", "."))
    paths: list[Path] = []
    for name in given if isinstance(given, list) else [given]:
        if not isinstance(name, str | Path):
            raise ValueError("give a file's name in quotes, or a list of them")
        path = folder / name
        pattern = path.name.replace("[", "[[]")
        paths += [path] if "*" not in pattern else sorted(path.parent.glob(pattern)) or [path]
    return paths


Files = Annotated[
    list[Path],
    BeforeValidator(_files_named),
    # Reports are handed on, so they name a file but not where this machine keeps it.
    PlainSerializer(lambda paths: [path.name for path in paths]),
]


class FileSection(Section):
    """A section that reads a table."""

    file: Files
    where: dict[str, str | list[str]] = {}
    sheet: Columns | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    keep_totals: bool = False

    _recoding: Recoding | None = None

    def recoded(self, codes: Mapping[str, str]) -> Self:
        """The same section, reading its `course` column with old codes made current."""
        section = self.model_copy()
        section._recoding = Recoding(listed(getattr(self, "course", "") or FILE_NAME)[0], codes)
        return section

    def reading(self) -> Reading:
        settings = self.model_dump(include={"sheet", "encoding", "decimal", "dates", "keep_totals"})
        return Reading(Source(self.file, **settings), self.where, self._recoding)


class AnswersSection(FileSection):
    course: Columns | None = None
    term: Columns | None = None
    teacher: Columns | None = None
    split: str | None = None
    columns: Columns | None = None
    more_columns: Columns | None = None
    counts: Columns | dict[str, str] | None = None
    percent: bool | None = None
    respondents: str | None = None
    repeats: Repeats = "all"
    times: str | None = None
    unscored: Columns | None = None
    comments: Columns | None = None
    question: str | None = None
    respondent: str | None = None
    best: int | None = None
    worst: int | None = None
    scale: Columns | None = None
    na: Columns | None = None
    values: list[float] | None = None


class QuestionSection(Section):
    wording: str = ""
    best: int | None = None
    worst: int | None = None
    scale: Columns | None = None
    reverse: bool | None = None
    middle: bool = False


class CoursesSection(FileSection):
    course: Columns
    term: Columns | None = None
    title: str | None = None
    department: str | None = None
    teacher: Columns | None = None
    section: str | None = None
    enrolment: str | None = None
    respondents: str | None = None


class Policy(Section):
    min_answers: int = Field(default=MIN_ANSWERS, ge=1)
    period: Literal["latest", "current", "all"] = "latest"
    attention_below: float = Field(default=50, ge=0, le=100)
    margin: float = Field(default=10, gt=0, le=100)
    min_turnout: float = Field(default=0.3, ge=0, le=1)
    opinion_weight: float | None = Field(default=None, ge=0, le=1)
