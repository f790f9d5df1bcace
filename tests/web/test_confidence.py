"""Nothing that anyone can read may depend on a withheld answer.

Each test plays the same history twice, differing only in what must stay hidden, and compares
every page, file and reply. If they are equal, no subtraction can tell the two apart.
"""

from itertools import product

import pytest
from django.db import connection, transaction

from docimo.web.catalogue.models import Department
from docimo.web.gate.keys import issue
from docimo.web.gate.models import Key
from docimo.web.moderation.models import Comment
from released import card, faculty, publish, readable, reopen, review, vote
from world import client_of, person, words

pytestmark = pytest.mark.django_db
ENDINGS = ("html", "pdf", "xlsx")


def everything(campaign, boxes, readers):
    own, office = campaign.pk, client_of(person("office", is_office=True))
    office.post(f"/campaigns/{own}/publish/", {"questions": ["material", "exam", "interest"]})
    units = [0, *Department.objects.values_list("pk", flat=True)]
    tabs = ("priorities/", "courses/", "scorecard/", "careers/", "report.pdf", "report.xlsx")
    paths = ["/results/", "/teaching/", "/published/", f"/campaigns/{own}/release/"]
    paths += [f"/results/{own}/{unit}/{tab}" for unit, tab in product(units, tabs)]
    paths += [f"/campaigns/{own}/release/{number}.zip" for number in (1, 2)]
    paths += [f"/campaigns/{own}/comments/?verdict=show", f"/api/v1/results/{own}"]
    for evaluation in boxes.values():
        stems = [f"/teaching/{evaluation.pk}", f"/results/courses/{evaluation.pk}"]
        for teacher in evaluation.run.teachings.values_list("person", flat=True):
            stems.append(f"/results/courses/{evaluation.pk}/{teacher}")
            paths.append(f"/results/teachers/{teacher}/")
        paths += [f"{stem}.{ending}" for stem, ending in product(stems, ENDINGS)]
        paths += [f"/published/{evaluation.pk}/", f"/follow-up/new/{evaluation.pk}/"]
    key = {"Authorization": f"Bearer {issue(Key(name='k', scope='results'))}"}
    seen = {}
    for reader in readers:
        client = client_of(reader)
        for path in paths:
            reply = client.get(path, headers=key if reader == "office" else {})
            assert reply.status_code in (200, 401, 403, 404), (path, words(reply))
            if reply.status_code == 200:
                seen[reader, path] = readable(reply)
    return seen


def differences(history, readers=("office", "hanna", "anna", "carla", "s29")):
    """`history` gets the campaign, its boxes, the hidden answer and a way to look."""
    worlds = []
    for hidden in (0, 3):
        with transaction.atomic():
            _restart_keys()
            campaign, boxes = faculty()
            for number, evaluation in enumerate(list(boxes.values())[2:]):
                vote(evaluation, 6 + number, number)
            looks = []

            def look(campaign=campaign, boxes=boxes, looks=looks):
                review(campaign)
                publish(campaign)
                looks.append(everything(campaign, boxes, readers))
                reopen(campaign)

            history(boxes, hidden, look)
            worlds.append(looks)
            transaction.set_rollback(True)
    assert len(worlds[0][0]) > 5
    return {
        where
        for one, other in zip(*worlds, strict=True)
        for where in one.keys() | other.keys()
        if one.get(where) != other.get(where)
    }


def _restart_keys():
    """PostgreSQL does not roll its sequences back."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT setval(oid, 1000000) FROM pg_class WHERE relkind = 'S'")


def test_no_output_of_one_release_depends_on_a_withheld_cell():
    def history(boxes, hidden, look):
        # A class of four. Then a question that four answered, and four comments.
        vote(boxes["LAW2"], 4, hidden, comment=f"Small {hidden}")
        vote(boxes["LAW1"], 4, 1, exam=hidden, bruno=hidden, comment=f"Few {hidden}")
        vote(boxes["LAW1"], 7, 1, exam=None, bruno=None)
        # The twelfth student did not attend, and swaps answers with one who did.
        vote(boxes["LAW3"], 1, hidden, "absent", clear=None, punctual=None)
        vote(boxes["LAW3"], 1, 3 - hidden, clear=None, punctual=None)
        look()
        assert card(boxes["LAW1"])["scores"]["material"]["n"] == 11

    assert differences(history) == set()


def test_no_output_of_two_releases_depends_on_a_last_few_answers():
    def history(boxes, hidden, look):
        vote(boxes["LAW1"], 8, 1, comment="Early {}")
        vote(boxes["LAW2"], 5, 1)
        vote(boxes["LAW2"], 5, 2, "absent")
        look()
        assert card(boxes["LAW2"])["parts_shown"]
        vote(boxes["LAW1"], 9, hidden, comment=f"Late {hidden}")
        # Enough new answers in all, but only one from the other track.
        vote(boxes["LAW2"], 8, 1)
        vote(boxes["LAW2"], 1, hidden, "absent", clear=None, punctual=None)
        vote(boxes["LAW2"], 1, 3 - hidden, clear=None, punctual=None)
        look()
        assert [card(boxes[code])["n"] for code in ("LAW1", "LAW2")] == [8, 20]
        assert Comment.objects.count() == 8

    assert differences(history, ("office", "carla")) == set()


def test_the_comparison_notices_answers_that_are_shown():
    def history(boxes, hidden, look):
        vote(boxes["LAW1"], 5, hidden)
        look()

    endings = {path.rsplit(".", 1)[-1] for _, path in differences(history, ["office"])}
    assert {"html", "pdf", "xlsx", "zip"} <= endings


def test_a_teacher_cannot_work_out_a_co_teachers_block():
    def history(boxes, hidden, look):
        # The department's totals, which Anna is compared with, stay the same.
        vote(boxes["LAW1"], 6, 1, bruno=hidden)
        vote(boxes["LAW2"], 6, 1, carla=3 - hidden)
        look()

    found = differences(history, ("anna", "bruno"))
    assert {reader for reader, _ in found} == {"bruno"}


def test_held_back_answers_are_released_once_there_are_enough():
    campaign, boxes = faculty()
    for new, released in ((5, 5), (9, 5), (1, 15)):
        reopen(campaign)
        vote(boxes["LAW2"], new)
        publish(campaign)
        assert card(boxes["LAW2"])["scores"]["exam"]["n"] == released
