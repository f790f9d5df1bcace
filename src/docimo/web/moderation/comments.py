"""Which reviewed comments are released, and to whom."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import groupby
from typing import Any

from docimo.web.ballots.ballot import WHOLE_COURSE
from docimo.web.campaigns.models import Evaluation
from docimo.web.moderation.models import Comment
from docimo.web.sealing.seals import unseal


def release_reviewed(campaign: int, evaluations: Collection[int]) -> tuple[int, int]:
    """How many are now shown, and how many wait. Those on one question go out together."""
    unreleased = Comment.objects.filter(campaign=campaign, released=False)
    fields = ("pk", "verdict", "evaluation", "about", "question")
    rows = [row for row in unreleased.values_list(*fields) if row[2] in evaluations]
    waiting = {row[2:] for row in rows if not row[1]}
    ready = [row for row in rows if row[2:] not in waiting]
    for start in range(0, len(ready), 10_000):
        keys = [row[0] for row in ready[start : start + 10_000]]
        Comment.objects.filter(pk__in=keys).update(released=True)
    removed = Counter(row[1] for row in ready)[Comment.Verdict.REMOVE]
    return len(ready) - removed, len(rows) - len(ready)


def comments_for(
    evaluation: Evaluation, teachers: Mapping[str, str], private: bool
) -> list[dict[str, Any]]:
    """Those on the whole course and on `teachers`. `private` adds those for the teacher only."""
    verdicts = [Comment.Verdict.SHOW, *[Comment.Verdict.TEACHER] * private]
    about = [WHOLE_COURSE, *map(int, teachers)]
    shown = evaluation.taken_comments.filter(released=True, verdict__in=verdicts, about__in=about)
    definition = evaluation.campaign.definition
    wording = {item.key: definition.wording(item.wording) for item in definition.items()}
    order = list(wording)
    stored = shown.values_list("about", "question", "sealed")
    rows = [(teacher, key, unseal(sealed)) for teacher, key, sealed in stored]
    ordered = sorted(rows, key=lambda row: (row[0], order.index(row[1]), row[2].casefold()))
    return [
        {
            "question": wording[key],
            "teacher": teachers.get(str(teacher)),
            "term": None,
            "comments": [text for *_, text in own],
        }
        for (teacher, key), own in groupby(ordered, lambda row: row[:2])
    ]
