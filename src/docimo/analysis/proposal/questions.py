"""Which columns are questions. Whatever could change a score and is not plain is left in doubt."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from docimo.analysis.agreement import Agreement, agreement
from docimo.analysis.proposal.batteries import (
    Batteries,
    batteries_of,
    coded_scores,
    labelled_scores,
)
from docimo.analysis.proposal.columns import Column
from docimo.analysis.proposal.grids import (
    ANSWERS_AT_END,
    grid_of,
    is_row_mean,
    is_within,
    largest_family,
    tick_boxes,
    usual_range,
)
from docimo.analysis.proposal.keys import Keys
from docimo.domain.arrays import Floats

_FEWEST_ROWS_A_CLASS = 4

Observe = Callable[[Floats], Floats]
"""From a question's score in each row to the observations on which questions are compared."""


@dataclass
class Questions:
    labelled: list[Column] = field(default_factory=list)
    coded: list[Column] = field(default_factory=list)
    """Numbers on the usual scale."""
    other_range: list[Column] = field(default_factory=list)
    worded: list[list[Column]] = field(default_factory=list)
    scores: dict[Column, Floats] = field(default_factory=dict)
    doubted: dict[Column, str] = field(default_factory=dict)
    """With what was seen."""
    left_out: dict[Column, str] = field(default_factory=dict)
    reversed: list[Column] = field(default_factory=list)

    @property
    def chosen(self) -> list[Column]:
        worded = [column for group in self.worded for column in group]
        return [*self.labelled, *self.coded, *self.other_range, *worded]

    def mean_score(self) -> Floats | None:
        """Each row's mean over the largest set of questions that share a scale."""
        largest = max(self.labelled, self.coded, key=len)
        scores = [self.scores[c] for c in largest if c in self.scores and c not in self.reversed]
        if not scores:
            return None
        answered = sum(~np.isnan(own) for own in scores)
        total = sum(np.nan_to_num(own) for own in scores)
        return np.asarray(np.where(answered, total / np.maximum(answered, 1), np.nan))


def choose_questions(
    columns: Sequence[Column], keys: Keys, observe: Observe, all_asked: bool = False
) -> Questions:
    """`all_asked` says that each column is known to be a question, though perhaps no rating."""
    found = batteries_of(columns)
    choice = _Choice(found, keys, observe, all_asked)
    choice.labelled()
    choice.worded()
    choice.coded()
    choice.yes_or_no()
    choice.lone_words()
    choice.rest_of_grid(columns)
    questions = choice.questions
    # Labels of an unknown order cannot be compared yet. `report` does so, once it has the scale.
    for battery in (questions.labelled, questions.coded):
        questions.reversed += _reversed_among(battery, questions.scores, observe)
    return questions


def _reversed_among(
    battery: Sequence[Column], scores: dict[Column, Floats], observe: Observe
) -> list[Column]:
    scored = [column for column in battery if column in scores]
    if len(scored) < 2:
        return []
    found = agreement(np.stack([observe(scores[column]) for column in scored]))
    return [scored[place] for place in np.flatnonzero(found.against | found.opposite)]


@dataclass
class _Choice:
    """The steps of `choose_questions`, from the surest kind of column to the least sure."""

    found: Batteries
    keys: Keys
    observe: Observe
    all_asked: bool
    questions: Questions = field(default_factory=Questions)

    def labelled(self) -> None:
        """Well-known labels make a question, unless it has its own scale and ignores the rest."""
        scales = {c: scale for c, scale in self.found.labelled.items() if scale.points > 2}
        scored = [column for column, scale in scales.items() if not scale.ideal_in_middle]
        self.questions.scores |= {c: labelled_scores(c, scales[c]) for c in scored}
        if scored:
            usual = Counter(scales[column].labels for column in scored).most_common(1)[0][0]
            found = self._compared(scored, [c for c in scored if scales[c].labels == usual])
            for column, apart in zip(scored, found.apart, strict=True):
                odd = scales[column].labels != usual and (apart or "split" in column.mentions)
                if odd:
                    self.questions.doubted[column] = "has its own scale, and may not be a rating"
        self.questions.labelled = [c for c in scales if c not in self.questions.doubted]

    def worded(self) -> None:
        """Columns that share their labels are a battery. A second one may be anything."""
        groups = [group for group in self.found.worded if group[1:]]
        groups.sort(key=lambda group: -sum(len(column.values) for column in group))
        for group in groups:
            if all(map(self._describes_class, group)):
                continue
            if not self.questions.chosen or any(map(self._in_family, group)):
                self.questions.worded.append(group)
            else:
                self.questions.doubted |= dict.fromkeys(group, "shares its labels with others")

    def coded(self) -> None:
        """Numbers are questions if they belong to the main grid, or are shown to go with it."""
        questions = self.questions
        columns = self._coded_ratings()
        if not columns:
            return
        core = largest_family(columns) or [c for c in columns if not c.about_respondent] or columns
        low, high = usual_range(core)
        for column in columns:
            own = column.codes.values()
            questions.scores[column] = coded_scores(column, min(low, *own), max(high, *own))
        basis = core
        earlier = [column for column in questions.chosen if column in questions.scores]
        if len(questions.chosen) >= len(core) and not any(map(self._in_family, core)):
            # Beside labelled questions, a few numbers are as often facts as they are answers.
            basis, core = earlier or core, []
        compared = list(dict.fromkeys([*columns, *basis]))
        found = self._compared(compared, basis)
        is_related = dict(zip(compared, found.related & bool(core or earlier), strict=True))
        for place, column in enumerate(columns):
            grid = grid_of(column, columns)
            on_scale = is_within(column, low, high)
            if column.about_respondent and column not in core and not is_related[column]:
                questions.left_out[column] = "describes the respondent"
            elif column in core and (doubt := _doubt_of_core(column, found, place, grid)):
                questions.doubted[column] = doubt
            elif column not in core and not all(is_related[other] for other in grid):
                questions.doubted[column] = "is not shown to go with the questions"
            elif column not in core and (column.about_respondent or "result" in column.mentions):
                questions.doubted[column] = "goes with the questions, but is named like a fact"
            elif on_scale:
                questions.coded.append(column)
            elif is_related[column] or grid[1:]:
                questions.other_range.append(column)
            else:
                questions.doubted[column] = "is on another scale than the questions"
        unlike = found.no_battery or len(questions.coded) < len(core) / 2
        if unlike and not (earlier or self.all_asked or largest_family(core)):
            # Unlike numbers under unlike names show no battery at all.
            questions.doubted |= dict.fromkeys(core, "holds numbers that could be ratings")
            questions.coded, questions.other_range = [], []

    def yes_or_no(self) -> None:
        """Beside other questions, a yes or no is as often a fact about the student."""
        columns = [column for column, scale in self.found.labelled.items() if scale.points == 2]
        alone = not self.questions.chosen
        for column in columns:
            if alone or self._in_family(column):
                self.questions.labelled.append(column)
                self.questions.scores[column] = labelled_scores(column, self.found.labelled[column])
            elif not self._describes_class(column) and not column.about_respondent:
                self.questions.doubted[column] = "may be a rating, or a fact about the student"

    def lone_words(self) -> None:
        """A column with labels of its own is a question only if its name or its place says so."""
        unknown = []
        for column in (group[0] for group in self.found.worded if len(group) == 1):
            asks = column.name.strip().endswith("?") or self.all_asked
            if self._describes_class(column) or column.about_respondent:
                continue
            if not self.questions.chosen and (asks or column.family):
                self.questions.worded.append([column])
            elif asks or self._in_family(column):
                self.questions.doubted[column] = "has labels of its own"
            elif 1 < column.distinct <= len(column.cells) / 2:
                unknown.append(column)
        questions = self.questions
        # In a table whose names say nothing, one column of numbers is no likelier than these.
        lone = questions.chosen == questions.coded[:1] and not self.keys.course
        if unknown and lone and not any(c.family or c.name.endswith("?") for c in questions.coded):
            questions.doubted |= dict.fromkeys([*questions.coded, *unknown], "could hold answers")
            questions.coded = []
        elif not (questions.chosen or questions.doubted):
            questions.doubted = dict.fromkeys(unknown, "could hold answers")

    def rest_of_grid(self, columns: Sequence[Column]) -> None:
        """A column that is numbered or filled like the questions never drops out unasked."""
        chosen = self.questions.chosen
        answers = {text for column in chosen for text in column.values}
        for column in columns:
            if column in chosen or column in self.questions.left_out or not column.values:
                continue
            alike = sum(rows for text, rows in column.values.items() if text in answers)
            is_alike = 3 * alike > sum(column.values.values()) and not column.about_respondent
            could_rate = not (column.free_text or column.dated or self._describes_class(column))
            if could_rate and (is_alike or self._in_family(column)):
                self.questions.doubted.setdefault(column, "has answers off the questions' scale")

    def _coded_ratings(self) -> list[Column]:
        """Without facts about the class, and without tick boxes if there is anything else."""
        coded, left_out = self.found.coded, self.questions.left_out
        boxes = tick_boxes(coded, self.all_asked)
        if len(boxes) < len(coded) or self.questions.chosen:
            left_out |= dict.fromkeys(boxes, "a tick box, not a rating")
        for column in coded:
            if column.distinct > 1 and column.family is None and self._describes_class(column):
                left_out[column] = "describes the class, not an answer"
        ratings = [column for column in coded if column not in left_out]
        # A spreadsheet puts a row's mean at one end of its answers.
        for column in (*ratings[-1:], *ratings[:1]):
            others = largest_family(ratings) or ratings
            if is_row_mean(column, [other for other in others if other is not column]):
                left_out[column] = "the mean of the row's answers"
        return [column for column in ratings if column not in left_out]

    def _describes_class(self, column: Column) -> bool:
        large = len(column.cells) >= _FEWEST_ROWS_A_CLASS * self.keys.offerings.count
        return large and not self.all_asked and self.keys.offerings.determine(column)

    def _in_family(self, column: Column) -> bool:
        families = {question.family for question in self.questions.chosen}
        return column.family is not None and column.family in families

    def _compared(self, columns: Sequence[Column], basis: Sequence[Column]) -> Agreement:
        scores = np.stack([self.observe(self.questions.scores[column]) for column in columns])
        return agreement(scores, np.array([column in basis for column in columns]))


def _doubt_of_core(
    column: Column, found: Agreement, place: int, grid: Sequence[Column]
) -> str | None:
    """The columns of the main grid are questions, unless their answers clearly say otherwise."""
    if found.apart[place]:
        return "ignores the other questions"
    if grid[1:] or found.basis.sum() == 1:
        return None
    if "result" in column.mentions and len(column.name.split()) <= 3:
        return "is named like a grade"
    if column.distinct == 1 and len(column.cells) >= ANSWERS_AT_END:
        return "is the same in every row"
    if found.opposite[place] and not found.against[place]:
        return "lies far from the other questions"
    return None
