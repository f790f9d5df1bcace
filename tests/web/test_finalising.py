import pytest

from docimo.domain.errors import InputError
from docimo.web.audit.models import Entry
from docimo.web.campaigns.models import Campaign, CommentBatch
from docimo.web.gate.statuses import statuses
from docimo.web.jobs.models import Job
from docimo.web.mail.models import Mail
from docimo.web.moderation.models import Comment
from docimo.web.results.release.job import release
from released import card, close, faculty, publish, readable, reopen, review, vote
from service import field
from world import box, person, words

pytestmark = pytest.mark.django_db
NO_FACTORS = {"for": [], "categorical": []}


@pytest.fixture
def released():
    """LAW1 is released with one comment removed, LAW2 is only reviewed, and LAW3 is too small."""
    campaign, boxes = faculty()
    for code, students in (("LAW1", 6), ("LAW2", 5), ("LAW3", 4)):
        vote(boxes[code], students, comment="Remark {} " + "x" * 1_900)
    Mail.objects.create(person=person("s0"), campaign=campaign)
    review(campaign)
    Comment.objects.filter(pk=Comment.objects.order_by("pk")[0].pk).update(verdict="remove")
    publish(campaign, [boxes["LAW1"], boxes["LAW3"]])
    return campaign, boxes


def confirmation(office, campaign):
    """A function that presses the button on the page as it is now."""
    path = f"/campaigns/{campaign.pk}/finalise/"
    stamp = field(office.get(path).text, "stamp")
    return lambda: office.post(path, {"stamp": stamp}, follow=True)


def test_it_names_its_consequences_erases_them_and_keeps_the_results(office, released):
    campaign, boxes = released
    page = words(office.get(f"/campaigns/{campaign.pk}/finalise/"))
    for consequence in (
        *("answers of up to 5 students could still be shown", "those of 9 students", "5 in review"),
        *("1 removed comment", "1 message", "never reopen"),
    ):
        assert consequence in page
    results = f"/results/courses/{boxes['LAW1'].pk}.html"
    before = readable(office.get(results))
    finalise = confirmation(office, campaign)
    assert "is now finalised" in words(finalise())

    assert readable(office.get(results)) == before
    for evaluation, turnout in zip(boxes.values(), (6, 5, 4, 0), strict=True):
        empty = {"declined": 0, "finished": [], "counts": {}, "comments": {}}
        assert box(evaluation) == empty | {"turnout": turnout}
    assert [*Comment.objects.values_list("verdict", "released")] == [("show", True)] * 5
    assert not (Mail.objects.exists() or CommentBatch.objects.exists())
    assert statuses() == {}
    assert "waits for its release" not in words(office.get("/results/"))
    assert "already been finalised" in words(finalise())
    assert Entry.objects.filter(detail__startswith="Finalised").count() == 1


def test_it_warns_of_comments_that_nobody_has_taken_for_review(office):
    campaign, boxes = faculty()
    vote(boxes["LAW1"], 6, comment="Remark {}")
    publish(campaign)
    path, warning = f"/campaigns/{campaign.pk}/finalise/", "Comments that could still be shown"
    assert warning in words(office.get(path))
    review(campaign)
    publish(campaign)
    assert warning not in words(office.get(path))


def test_a_stale_confirmation_erases_nothing(office, released):
    campaign, boxes = released
    finalise = confirmation(office, campaign)
    reopen(campaign)
    assert "Only a closed campaign" in words(finalise())
    vote(boxes["LAW3"], 1)
    close(campaign)
    assert "has changed since" in words(finalise())
    assert office.post(f"/campaigns/{campaign.pk}/finalise/").status_code == 400
    assert len(box(boxes["LAW3"])["finished"]) == 5


def test_afterwards_nothing_reopens_it_or_releases_more(office, released):
    campaign, boxes = released
    pending = release(Job(), campaign.pk, [boxes["LAW2"].pk], NO_FACTORS)
    confirmation(office, campaign)()
    for attempt in (pending, lambda: publish(campaign)):
        with pytest.raises(InputError, match="finalised"):
            attempt()
    stale = {"name": "N", "time_zone": "UTC", "closes": "2090-01-01T08:00", "remind_every": 0}
    assert "cannot reopen" in words(office.post(f"/campaigns/{campaign.pk}/edit/", stale))
    assert Campaign.objects.get().closes.year < 2090
    path = f"/campaigns/{campaign.pk}/release/"
    assert "Nothing was saved" in words(office.post(path, {"which": "all"}))

    office.post(path, {"which": "none"})
    job = Job.objects.get()
    release(job, **job.arguments)()
    assert card(boxes["LAW1"])["n"] == 6


def test_a_comment_that_is_removed_afterwards_is_erased(office, released):
    campaign, _ = released
    confirmation(office, campaign)()
    office.post(f"/campaigns/{campaign.pk}/comments/", {f"#{Comment.objects.last().pk}": "remove"})
    assert Comment.objects.count() == 4
