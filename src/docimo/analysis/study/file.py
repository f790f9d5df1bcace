"""Loading a study file."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from docimo.analysis.questionnaire import AnswerSpec
from docimo.analysis.study.adjust import AdjustSection
from docimo.analysis.study.careers import CareersSection
from docimo.analysis.study.codes import CodesSection
from docimo.analysis.study.fair import FairSection
from docimo.analysis.study.panel import PanelSection
from docimo.analysis.study.sections import (
    AnswersSection,
    CoursesSection,
    Policy,
    QuestionSection,
    Section,
)
from docimo.domain.errors import InputError
from docimo.files.documents import LimitError, read_toml
from docimo.files.reading import Reading


def _one_or_several(given: Any) -> Any:
    """TOML gives [courses] as one table, and [[courses]] as a list of them."""
    return given if isinstance(given, list) else [given]


class Study(Section):
    format: Literal[1] = 1
    title: str = "Student feedback"
    notice: str = ""
    unit_name: str = "course"
    terms: list[str] = []
    pdf: bool = True
    policy: Policy = Policy()
    answers: AnswersSection | None = None
    questions: dict[str, QuestionSection] = {}
    courses: Annotated[list[CoursesSection], BeforeValidator(_one_or_several)] = []
    careers: CareersSection | None = None
    codes: CodesSection | None = None
    fair: FairSection = FairSection()
    adjust: AdjustSection | None = None
    panel: PanelSection | None = None
    left_out: dict[str, dict[str, list[str]]] = Field(default={}, exclude=True)
    """By section and reason, the columns that are not used. It explains, and decides nothing."""


def load_study(path: Path) -> Study:
    try:
        settings = read_toml(path)
    except OSError as error:
        raise InputError(f"The study file {path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save the study file as UTF-8.") from error
    except LimitError as error:
        raise InputError(f"{path} is not a study file: {error}. Name a study file.") from error
    except ValueError as error:
        raise InputError(
            f"{path} is not a study file in TOML: {error}. Put text in straight double quotes, "
            "and write paths with / between folders."
        ) from error
    try:
        return Study.model_validate(settings, context={"folder": path.parent})
    except ValidationError as error:
        raise InputError(_problems(path, error)) from error


def answer_spec(
    answers: AnswersSection, questions: dict[str, QuestionSection], reading: Reading
) -> AnswerSpec:
    own = {
        name: AnswerSpec(best=q.best, worst=q.worst, scale=q.scale).common_scale()
        for name, q in questions.items()
    }
    columns = reading.names(answers.columns) + reading.names(answers.more_columns)
    return AnswerSpec(
        answers=None if answers.columns is None else columns,
        **answers.model_dump(include=set(AnswerSpec.__dataclass_fields__)),
        scales={name: scale for name, scale in own.items() if scale},
        reverse=[name for name, question in questions.items() if question.reverse],
        middle=[name for name, question in questions.items() if question.middle],
        wording={name: q.wording for name, q in questions.items() if q.wording},
    )


def _problems(path: Path, error: ValidationError) -> str:
    problems: dict[str, str] = {}
    for problem in error.errors():
        # A setting with several allowed types fails once for each; the first says enough.
        keys = [k for k in problem["loc"] if isinstance(k, str) and k != "str" and "[" not in k]
        message = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        problems.setdefault(".".join(keys), message.replace("Field required", "it is missing"))
    return "\n".join(f"{path}{key and ', ' + key}: {text}" for key, text in problems.items())
