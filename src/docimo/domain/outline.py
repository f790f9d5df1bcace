"""What pages and PDFs need to know about a study, beside the figures on one course."""

from dataclasses import dataclass
from functools import cached_property
from statistics import mode

from docimo.domain.scales import Question, headline


@dataclass(frozen=True)
class Outline:
    noun: str
    questions: tuple[Question, ...]
    terms: tuple[str, ...]
    period: str
    min_answers: int
    split_name: str
    has_departments: bool
    has_turnout: bool
    has_fair: bool
    min_turnout: float = 0.3
    """The default is the policy of the stored releases that do not state one."""

    @cached_property
    def headline(self) -> str:
        return headline(self.questions) or ""

    @cached_property
    def main_questions(self) -> list[Question]:
        """The scored questions on the most common scale, whose answers can be added up."""
        scored = [question for question in self.questions if question.scored]
        values = mode(question.scale.mbi_values for question in scored)
        return [question for question in scored if question.scale.mbi_values == values]
