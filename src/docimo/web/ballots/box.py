"""Counting a ballot, and taking answers out again."""

import json
from collections.abc import Mapping
from datetime import UTC
from typing import Literal

from django.db import connection, transaction
from django.db.models import BigIntegerField
from django.utils import timezone

from docimo.domain.errors import InputError
from docimo.web.ballots.ballot import Ballot
from docimo.web.ballots.contents import Comments, Counts
from docimo.web.ballots.room import LEAST_GROUP, Room, room_for
from docimo.web.campaigns.finishers import has_finished, with_person
from docimo.web.campaigns.lifecycle import closed_campaign, hold_open
from docimo.web.campaigns.models import Campaign, CommentBatch, Evaluation
from docimo.web.campaigns.rounds import MOST_ROUNDS
from docimo.web.database import execute, is_sqlite
from docimo.web.refusals import Refusal
from docimo.web.sealing.seals import room_in

# These run for every ballot, and the ORM would take longer to build them than they take to run.
_FIND = """
    SELECT campaign.*, box.run_id, run.enrolled, snapshot.releases AS rounds
    FROM campaigns_evaluation box
    JOIN campaigns_campaign campaign ON campaign.id = box.campaign_id
    JOIN catalogue_run run ON run.id = box.run_id
    LEFT JOIN results_snapshot snapshot ON snapshot.evaluation_id = box.id
    WHERE box.id = %s
      AND EXISTS (SELECT 1 FROM catalogue_enrolment WHERE run_id = box.run_id AND person_id = %s)
"""
_READ = """
    SELECT closes, CAST(teachers AS text), finishers, sealed_counts, sealed_comments
    FROM campaigns_evaluation box JOIN campaigns_campaign campaign ON campaign.id = box.campaign_id
    WHERE box.id = %s
"""
_WRITE = """
    UPDATE campaigns_evaluation SET turnout = turnout + 1, version = version + 1,
        teachers = %s, finishers = %s, sealed_counts = %s, sealed_comments = %s
    WHERE id = %s
"""


def evaluation_for(pk: int, student: int) -> Evaluation:
    """With its campaign and without its box. It refuses a student who is not asked."""
    rows = Campaign.objects.raw(_FIND, [pk, student]) if pk <= BigIntegerField.MAX_BIGINT else ()
    campaign = next(iter(rows), None)
    if campaign is None:
        raise Refusal("not_enrolled")
    found = vars(campaign)
    has_release_left = (found["rounds"] or 0) < MOST_ROUNDS
    if not (has_release_left and campaign.asks_class_of(found["enrolled"])):
        raise Refusal("not_open", 409)
    fields = {"id": pk, "campaign_id": campaign.pk, "run_id": found["run_id"]}
    evaluation = Evaluation.from_db(connection.alias, list(fields), list(fields.values()))
    evaluation.campaign = campaign
    return evaluation


@transaction.atomic
def cast(evaluation: Evaluation, person: int, ballot: Ballot) -> bool:
    """False if that person had already finished. The row's lock makes it count exactly once."""
    campaign = evaluation.campaign
    hold_open(campaign.pk)
    rows = execute(_READ if is_sqlite() else f"{_READ} FOR NO KEY UPDATE OF box", evaluation.pk)
    if not rows:
        raise Refusal("not_open", 409)
    closes, earlier_teachers, finishers, sealed_counts, sealed_comments = rows[0]
    # The clock is read only now, because the campaign may have closed while this ballot waited.
    if timezone.now() >= closes.replace(tzinfo=closes.tzinfo or UTC):
        raise Refusal("not_open", 409)
    if has_finished(finishers, person):
        return False
    teachers = sorted({*json.loads(earlier_teachers), *ballot.teachers})
    room = room_for(campaign.definition, len(teachers))
    counts = Counts.opened(sealed_counts)
    counts.add(ballot)
    comments = Comments.opened(sealed_comments)
    comments.add(ballot)
    execute(
        _WRITE,
        json.dumps(teachers),
        with_person(finishers, person),
        counts.sealed(room.counts),
        _keep_or_move(comments, evaluation, room),
        evaluation.pk,
    )
    return True


def _keep_or_move(comments: Comments, evaluation: Evaluation, room: Room) -> bytes:
    """What stays in the box. Anybody can see a batch appear, so it waits for a group to end."""
    sealed = comments.sealed(room.comments)
    group_ends = comments.ballots % max(LEAST_GROUP, evaluation.campaign.min_answers) == 0
    overflows = room_in(sealed) > room.comments
    if overflows or (group_ends and comments.size() > room.kept_comments):
        CommentBatch.objects.create(evaluation=evaluation, sealed=sealed)
        return Comments().sealed(room.comments)
    return sealed


def versions_of(campaign: Campaign) -> dict[int, int]:
    return dict(campaign.evaluations.values_list("pk", "version"))


def lock_unchanged(campaign: Campaign, versions: Mapping[int, int]) -> None:
    """For a job that read the boxes at these versions, and is about to save what it made."""
    present = closed_campaign(campaign.pk, lock=True)
    if present.finalised != campaign.finalised:
        raise InputError("The campaign was finalised meanwhile.")
    if present.closes != campaign.closes or versions_of(campaign) != versions:
        raise InputError("The campaign was reopened or its answers changed meanwhile. Try again.")


def put_back(part: Literal["sealed_counts", "sealed_comments"], left: Mapping[int, bytes]) -> None:
    """Store what is left in each evaluation's box, after `lock_unchanged`."""
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE campaigns_evaluation SET {part} = %s, version = version + 1 WHERE id = %s",
            [(sealed, evaluation) for evaluation, sealed in left.items()],
        )
