"""What kind of answers a column holds, and each answer as a score from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from docimo.analysis.proposal.columns import Column
from docimo.analysis.questionnaire import AnswerSpec, ScaleFinding, declared_answers, scale_findings
from docimo.domain.arrays import Floats
from docimo.domain.recognition import as_seen, nearest_label_set
from docimo.domain.scales import MAX_POINTS, Scale

_MOST_SPELLINGS = 3 * MAX_POINTS


@dataclass
class Batteries:
    """Columns that could hold answers, by their kind."""

    labelled: dict[Column, Scale] = field(default_factory=dict)
    """On a well-known scale, or on the likeliest of several."""
    coded: list[Column] = field(default_factory=list)
    worded: list[list[Column]] = field(default_factory=list)
    """Groups of columns that share labels of an unknown order."""

    @property
    def has_rating_labels(self) -> bool:
        """A yes or no may be a fact, but a longer well-known scale is a rating."""
        return any(scale.points > 2 for scale in self.labelled.values())


def batteries_of(columns: Sequence[Column]) -> Batteries:
    columns = [c for c in columns if c.values and c.distinct <= _MOST_SPELLINGS]
    found = Batteries()
    for column, finding in findings_of(columns).items():
        known = finding.scale or next(iter(finding.candidates.values()), None)
        # A typing error or two keep no question out. The report names their rows.
        if known := known or nearest_label_set(column.values):
            found.labelled[column] = known
        elif column.codes:
            found.coded.append(column)
        elif len(column.values) <= MAX_POINTS + 2 and not (column.numeric or column.dated):
            alike = next((group for group in found.worded if _shares_labels(column, group)), None)
            if alike:
                alike.append(column)
            elif not column.free_text:
                found.worded.append([column])
    return found


def findings_of(columns: Sequence[Column]) -> dict[Column, ScaleFinding]:
    """What `report` will know of these questions' scales, if none is declared."""
    if not columns:
        return {}
    reading, seen = columns[0].reading, {}
    for column in columns:
        declared = declared_answers(reading, column.name)
        own = {declared.get(text, text): n for text, n in column.values.items()}
        seen[column.name] = {**own, **as_seen(list(declared.values()))}
    findings = scale_findings(reading, AnswerSpec(), seen)
    return {column: findings[column.name] for column in columns}


def labelled_scores(column: Column, scale: Scale) -> Floats:
    places = {text: scale.position(text) for text in column.values}
    steps = scale.points - 1
    return column.scored({text: 1 - k / steps for text, k in places.items() if k is not None})


def coded_scores(column: Column, low: int, high: int) -> Floats:
    steps = max(high - low, 1)
    return column.scored({text: (code - low) / steps for text, code in column.codes.items()})


def _shares_labels(column: Column, group: Sequence[Column]) -> bool:
    own = {text.casefold() for text in column.values}
    known = {text.casefold() for other in group for text in other.values}
    shared = len(own & known)
    if shared == 1:
        return column.family is not None and column.family == group[0].family
    return 2 * shared > min(len(own), len(known))
