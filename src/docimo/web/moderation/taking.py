"""Taking comments out of the ballot boxes for review."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from django.db.models import F

from docimo.analysis.withholding import enough
from docimo.domain.text import counted
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.ballots.ballot import Cell
from docimo.web.ballots.box import lock_unchanged, put_back, versions_of
from docimo.web.ballots.contents import Comments
from docimo.web.campaigns.lifecycle import settled_campaign
from docimo.web.campaigns.models import Campaign, CommentBatch, Evaluation
from docimo.web.campaigns.rounds import needed
from docimo.web.jobs.models import Job, Save
from docimo.web.moderation.flags import flag, name_words
from docimo.web.moderation.models import Comment

_LEFT_ROOM = 4096
_AT_ONCE = 500


@dataclass
class _Taken:
    evaluations: list[int] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    left: list[CommentBatch] = field(default_factory=list)
    """The same evaluations' comments on questions that have too few."""


def take(job: Job, campaign: int) -> Save:
    closed = settled_campaign(campaign)
    versions = versions_of(closed)
    taken = _take_from(closed)

    def save() -> str:
        lock_unchanged(closed, versions)
        for start in range(0, len(taken.evaluations), _AT_ONCE):
            keys = taken.evaluations[start : start + _AT_ONCE]
            CommentBatch.objects.filter(evaluation__in=keys).delete()
            emptied = Evaluation.objects.filter(pk__in=keys)
            emptied.update(reviews=F("reviews") + 1, reviewed_turnout=F("turnout"))
        put_back("sealed_comments", dict.fromkeys(taken.evaluations, b""))
        CommentBatch.objects.bulk_create(taken.left, _AT_ONCE)
        Comment.objects.bulk_create(taken.comments, _AT_ONCE)
        summary = f"Took {counted(len(taken.comments), 'new comment')} of {closed} for review."
        if not taken.comments:
            summary += " No question has enough new comments to be shown."
        record(job.owner or "the service", Action.MODERATION, summary)
        return summary

    return save


def _take_from(campaign: Campaign) -> _Taken:
    """A reviewer can compare two rounds, so the rules of a release apply to them too."""
    taken = _Taken()
    names = name_words(Person.objects.values_list("name", flat=True))
    for evaluation, least, cells in _unsealed(campaign):
        ready = sorted(name for name, texts in cells.items() if enough(np.array(len(texts)), least))
        if not ready:
            continue
        taken.evaluations.append(evaluation)
        for name in ready:
            about, _, question = Cell.named(name)
            taken.comments += [
                Comment(
                    campaign=campaign,
                    evaluation_id=evaluation,
                    about=about,
                    question=question,
                    sealed=Comment.sealing(text),
                    flag=flag(text, names),
                )
                for text in cells.pop(name)
            ]
        if cells:
            sealed = Comments(cells=cells).sealed(_LEFT_ROOM)
            taken.left.append(CommentBatch(evaluation_id=evaluation, sealed=sealed))
    return taken


def _unsealed(campaign: Campaign) -> Iterator[tuple[int, int, dict[str, list[str]]]]:
    """Each evaluation that is due a round, how many comments a question needs, and its comments."""
    batches = CommentBatch.objects.values_list("sealed", flat=True)
    with_batches = set(
        batches.filter(evaluation__campaign=campaign).values_list("evaluation", flat=True)
    )
    boxes = campaign.evaluations.defer(None).defer("finishers", "sealed_counts")
    for box in boxes.order_by("run__course__code").iterator(100):
        least = needed(campaign.min_answers, box.reviews)
        if least is None or box.turnout - box.reviewed_turnout < least:
            continue
        moved = batches.filter(evaluation=box) if box.pk in with_batches else []
        cells: dict[str, list[str]] = defaultdict(list)
        for sealed in (box.sealed_comments, *moved):
            for name, texts in Comments.opened(sealed).cells.items():
                cells[name] += texts
        yield box.pk, least, {name: sorted(texts) for name, texts in cells.items()}
