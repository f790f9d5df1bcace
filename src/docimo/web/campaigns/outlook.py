"""What a release or a reopening would hold back. It follows from turnout, and opens no box."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from docimo.domain.text import counted, joined
from docimo.web.campaigns.models import Campaign
from docimo.web.campaigns.rounds import MOST_ROUNDS, needed


class Standing(NamedTuple):
    course: str
    new: int
    """Students who have finished since the run's answers were last released."""
    owing: int
    needed: int | None
    """How many new ones its next release takes, or None if it has had its last."""

    @property
    def is_held_back(self) -> bool:
        return self.new > 0 and (self.needed is None or self.new < self.needed)


@dataclass(frozen=True)
class Outlook:
    threshold: int
    runs: list[Standing]

    @property
    def held_back(self) -> list[Standing]:
        return [run for run in self.runs if run.is_held_back]

    @property
    def on_reopening(self) -> str:
        rule = (
            f"A course that has been released needs {needed(self.threshold, 1)} new answers for a "
            f"further release, and is released at most {MOST_ROUNDS} times."
        )
        unfinished = [run for run in self.runs if run.owing]
        asked = [run for run in unfinished if run.needed is not None]
        if spent := len(unfinished) - len(asked):
            rule += f" With no release left, {counted(spent, 'course')} would not be asked again."
        if short := [run.course for run in asked if run.new + run.owing < (run.needed or 0)]:
            rule += (
                f" New answers could never be shown in {len(short):,} of the "
                f"{counted(len(asked), 'course')} that would be asked again, because too few "
                f"students are left: {joined(short)}."
            )
        return rule


def outlook_of(campaign: Campaign) -> Outlook:
    return Outlook(campaign.min_answers, list(_standings(campaign)))


def _standings(campaign: Campaign) -> Iterator[Standing]:
    rows = campaign.evaluations.order_by("run__course__code").values_list(
        "run__course__code", "turnout", "run__enrolled", "snapshot__finished", "snapshot__releases"
    )
    for course, turnout, enrolled, released, releases in rows:
        owing = max(enrolled - turnout, 0) if campaign.asks_class_of(enrolled) else 0
        least = needed(campaign.min_answers, releases or 0)
        yield Standing(course, turnout - (released or 0), owing, least)
