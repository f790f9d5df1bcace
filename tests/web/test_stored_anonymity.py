"""What copies of the database hold, beneath its rows too: logs, statistics and sizes."""

import json
import random
from itertools import product

import pytest
from django.db import connection, transaction

from docimo.domain.errors import DocimoError
from docimo.web.ballots.ballot import MAX_COMMENT, Ballot, Cell
from docimo.web.ballots.box import cast
from docimo.web.campaigns.models import CommentBatch, Evaluation
from docimo.web.database import execute
from docimo.web.moderation.models import Comment
from docimo.web.sealing.seals import seal, unseal
from load import prepared, release, send
from released import review
from service import field
from stored import boxes_of, copies_of, holding
from tools import eventually
from world import answer, box, make_campaign, make_run, person

BOXES = "campaigns_evaluation"


def long_comment(seed, length=MAX_COMMENT):
    """It cannot be compressed, so a plain copy of it would be found as it is."""
    return random.Random(seed).randbytes(length // 2).hex()


@pytest.mark.alone
def test_no_copy_at_any_stage_holds_an_unreleased_answer_or_any_comment(service, log_position):
    start = log_position(service)
    students = prepared(service, 13)
    office, comments = service.office, []
    # Four answer this question, so it is never released. Counts are stored under such names.
    withheld, shown = "0||structure", "0||aims"

    def submit(pairs):
        for student, ballot in pairs:
            comments.append(long_comment(student.pk))
            more = {"q0-change": comments[-1]}
            if len(comments) <= 4:
                more["q0-structure"] = 1
            assert send(student, ballot | more) == 302

    def look(*unreleased):
        service.sql("ANALYZE")
        copies = copies_of(service, start)
        starts = [comment[:24] for comment in comments]
        assert holding(copies, "Remark", withheld, *starts, *unreleased) == set()
        return copies

    submit(students[:1])
    copies = look(shown)
    # The positive control: each copy of the database does show what is stored plainly.
    searched = set(copies) - {"folder"} or {"folder"}
    assert holding(copies, "s7@uni.example") == searched
    assert withheld in boxes_of(service)[0]["counts"]

    submit(students[1:12])
    assert service.sql("SELECT 1 FROM campaigns_commentbatch")
    look(shown)
    office.submit("/campaigns/1/act/", action="close")
    office.submit("/campaigns/1/comments/start/")
    eventually(lambda: service.sql("SELECT 1 FROM moderation_comment"), 120)
    assert comments[0] in office.get("/campaigns/1/comments/").text
    look(shown)

    def reopen():
        times = {"time_zone": "UTC", "closes": "2090-01-01T08:00", "remind_every": 0}
        office.submit("/campaigns/1/edit/", name="Feedback", **times)

    reopen()
    release(service)
    # The second control: the same search finds counts once they are released.
    assert holding(look(), shown) >= searched - {"pg_stats"}

    reopen()
    submit(students[12:])
    look()
    ((released,),) = service.sql("SELECT CAST(counts AS text) FROM results_snapshot")
    assert sum(json.loads(released)[shown]) == 12
    office.submit("/campaigns/1/act/", action="close")
    stamp = field(office.get("/campaigns/1/finalise/").text, "stamp")
    office.submit("/campaigns/1/finalise/", stamp=stamp)
    look()
    assert boxes_of(service)[0]["counts"] == {}


def visible():
    """All of the boxes that can be seen without the key, apart from encrypted bytes."""
    boxes = Evaluation.objects.values().order_by("pk")
    sizes = [
        {name: len(value) if "sealed" in name else value for name, value in row.items()}
        for row in boxes
    ]
    batches = CommentBatch.objects.order_by("pk").values_list("sealed", flat=True)
    return sizes, [len(batch) for batch in batches]


def history(evaluation, forms):
    """What a write-ahead log shows of these submissions. They are then taken back."""
    with transaction.atomic():
        versions = []
        for number, form in enumerate(forms):
            assert answer(f"s{number}", evaluation, form).status_code == 302
            versions.append(visible())
        transaction.set_rollback(True)
    return versions


@pytest.mark.django_db
def test_a_boxs_versions_look_the_same_whatever_was_answered():
    evaluation = make_campaign(
        make_run(teachers=("anna", "ben")).term, "two-track"
    ).evaluations.get()
    rated = {f"q{person(name).pk}-clear": "1" for name in ("anna", "ben")}
    kinds = (
        {"decline": "1"},
        {"track": "absent", "q0-absence": ["0", "2"]},
        {"track": "attending", "q0-exam": "1", **rated},
        {"track": "attending", "q0-suggestion": "Short"},
        {"track": "absent", "q0-suggestion": "🙂" * MAX_COMMENT},
    )
    first, *others = (history(evaluation, forms) for forms in product(kinds, kinds[:4]))
    assert all(other == first for other in others)


@pytest.mark.django_db
@pytest.mark.parametrize("threshold", [3, 5, 8])
def test_a_comments_length_does_not_name_its_author_within_a_group(threshold):
    group = max(5, threshold)
    run = make_run(students=2 * group)
    evaluation = make_campaign(run.term, min_answers=threshold).evaluations.get()
    forms = [{"q0-keep": long_comment(k), "q0-change": long_comment(-k)} for k in range(1, 5)]
    forms += [{"q0-aims": "1"}] * (group - len(forms))
    histories = []
    for seed in range(5):
        shuffle = random.Random(seed).sample
        histories.append(history(evaluation, shuffle(forms, group) + shuffle(forms, group)))
    assert all(other == histories[0] for other in histories)
    batches = [len(batches) for _, batches in histories[0]]
    assert batches == [0] * (group - 1) + [1] * group + [2]


@pytest.mark.django_db
def test_a_box_that_overflows_loses_nothing():
    campaign = make_campaign(make_run(students=7).term)
    evaluation = campaign.evaluations.get()
    texts = [chr(0x1F600 + number) * MAX_COMMENT for number in range(7)]
    for number, text in enumerate(texts):
        answer(f"s{number}", evaluation, {"q0-keep": text, "q0-change": text})
    assert box(evaluation)["comments"] == {"0||change": texts, "0||keep": texts}
    review(campaign)
    assert [comment.text for comment in Comment.objects.order_by("pk")] == texts * 2
    assert not CommentBatch.objects.exists()


@pytest.mark.django_db
def test_what_a_ballot_writes_does_not_grow_with_the_comments_before_it():
    evaluation = make_campaign(make_run(students=0).term).evaluations.get()
    ballot = Ballot(comments={Cell(0, "", key): long_comment(key) for key in ("keep", "change")})
    costs = []

    def measure(run, sql, values, *rest):
        costs[-1].append(sum(len(value) for value in values or () if isinstance(value, bytes)))
        return run(sql, values, *rest)

    with connection.execute_wrapper(measure):
        for student in range(1, 501):
            costs.append([])
            assert cast(evaluation, student, ballot)
    first, last = (sum(map(sum, group)) for group in (costs[:5], costs[-5:]))
    assert last < 1.1 * first
    assert [*map(len, costs[-5:])] == [*map(len, costs[5:10])]
    assert len(box(evaluation)["comments"]["0||keep"]) == 500


@pytest.mark.django_db
def test_a_seal_is_padded_fresh_and_tamper_proof():
    values = ["", "é\0 ", {"b": [1], "a": None}]
    sealed = [seal(value, 64) for value in values]
    assert [*map(unseal, sealed)] == values
    assert len({*map(len, sealed)}) == 1
    assert len(seal("x" * 63, 64)) == len(sealed[0]) + 64
    assert seal("", 64) != sealed[0]
    with pytest.raises(DocimoError, match="damaged"):
        unseal(sealed[0][:-1] + bytes([sealed[0][-1] ^ 1]))


def stamps():
    """Every row of every table and its TOAST table, by place and by transaction."""
    toasts = execute(
        "SELECT reltoastrelid::regclass::text FROM pg_class "
        "WHERE relnamespace = 'public'::regnamespace AND reltoastrelid > 0"
    )
    return {
        (table, *row)
        for table in [*connection.introspection.table_names(), *(name for (name,) in toasts)]
        for row in execute(f"SELECT ctid::text, xmin::text, xmax::text FROM {table}")
    }


@pytest.mark.postgresql
def test_system_columns_tie_no_student_to_an_answer_or_a_comment(transactional_db):
    with transaction.atomic():
        evaluation = make_campaign(make_run().term).evaluations.get()
    before = stamps()
    answer("s3", evaluation, {"q0-keep": long_comment(1), "q0-change": long_comment(2)})
    answer("s1", evaluation, {"q0-aims": "1"})
    answer("s4", evaluation, {"decline": "1"})
    assert box(evaluation)["turnout"] == 3

    ((toast,),) = execute(
        "SELECT reltoastrelid::regclass::text FROM pg_class WHERE relname = %s", BOXES
    )
    changed = stamps() - before
    assert {table for table, *_ in changed} == {BOXES, toast}
    # All of the box bears the last ballot's transaction, so none of it dates the comments.
    assert len({xmin for _, _, xmin, _ in changed}) == 1
