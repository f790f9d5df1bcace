import pytest

from docimo.web.audit.models import Entry
from docimo.web.ballots.ballot import Ballot, Cell
from docimo.web.ballots.box import cast
from docimo.web.moderation.flags import flag, name_words
from docimo.web.moderation.models import Comment
from docimo.web.questionnaires.definition import Item, template
from released import faculty, publish, readable, reopen, review, vote
from world import client_of, make_campaign, make_run, person, words

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Write to m.rossi@uni.example", "address"),
        ("Call 0382 984 111", "address"),
        ("My number is 4471203", "address"),
        ("Abito in via Roma 12", "address"),
        ("Ich wohne Hauptstraße 5", "address"),
        ("Ask Müller about it", "name"),
        ("ask maria rossi about it", "name"),
        ("Prof. Unknown was late", "name"),
        ("mi chiamo gino", "name"),
        ("We will need 2 more hours in 2027.", ""),
        ("The slides were good", ""),
    ],
)
def test_flags(text, holds):
    found = flag(text, name_words(["Maria Rossi", "Will Müller"]))
    assert holds in found
    assert bool(found) == bool(holds)


def test_each_verdict_reaches_its_readers(office):
    campaign, boxes = faculty()
    law = boxes["LAW2"]
    vote(law, 4, comment="Remark {}.")
    vote(law, 1, comment="Zed is at zed@uni.example.")
    review(campaign, verdict="")
    path, keys = f"/campaigns/{campaign.pk}/comments/", list(Comment.objects.order_by("pk"))
    listed = words(office.get(path))
    assert listed.index("Zed is") < listed.index("Remark 0")
    first, second, third, _, last = (comment.pk for comment in keys)
    office.post(path, {f"#{first}": "show", f"#{second}": "teacher", f"#{last}": "remove"})

    def seen():
        pages = (
            client_of("carla").get(f"/teaching/{law.pk}.html"),
            client_of("hanna").get(f"/results/courses/{law.pk}.html"),
            client_of("hanna").get(f"/results/courses/{law.pk}/{person('carla').pk}.html"),
        )
        return [[n for n, comment in enumerate(keys) if comment.text in p.text] for p in pages]

    assert "held back: 5" in publish(campaign)
    assert seen() == [[], [], []]
    office.post(path, {"unflagged": 1})
    assert seen() == [[], [], []]
    assert "4 new comments" in publish(campaign)
    assert seen() == [[0, 1, 2, 3], [0, 2, 3], [0, 2, 3]]
    office.post(path, {f"#{third}": "remove"})
    assert seen()[0] == [0, 1, 3]
    log = [entry.detail for entry in Entry.objects.filter(action="moderation")]
    assert len(log) == 4
    assert "Remark" not in " ".join(log)


def test_a_comment_about_a_teacher_is_kept_from_the_co_teacher(office):
    definition = template("two-track")
    definition.blocks[3].items.append(Item(key="note", kind="text", wording={"en": "Anything?"}))
    campaign = make_campaign(make_run(teachers=("anna", "bruno")).term, definition)
    evaluation, cell = campaign.evaluations.get(), Cell(person("bruno").pk, "", "note")
    for number in range(5):
        cast(evaluation, person(f"s{number}").pk, Ballot(comments={cell: "He mumbles"}))
    review(campaign)
    publish(campaign)
    pages = [client_of(name).get(f"/teaching/{evaluation.pk}.html") for name in ("anna", "bruno")]
    assert [page.text.count("He mumbles") for page in pages] == [0, 5]
    file = readable(office.get(f"/results/courses/{evaluation.pk}.pdf"))
    assert "Anything? (Bruno)" in file
    assert "for the quality office" in file


def test_a_second_round_takes_only_what_is_new_even_if_it_repeats():
    campaign, boxes = faculty()
    for new, taken in ((5, 5), (9, 5), (1, 15)):
        reopen(campaign)
        vote(boxes["LAW2"], new, comment="Nothing")
        review(campaign)
        review(campaign)
        assert Comment.objects.count() == taken


def test_comments_are_taken_for_review_at_most_three_times():
    campaign = make_campaign(make_run(students=35).term, "two-track")
    for new, taken in ((5, 5), (10, 15), (10, 25), (10, 25)):
        reopen(campaign)
        vote(campaign.evaluations.get(), new, comment="Remark {}")
        review(campaign)
        assert Comment.objects.count() == taken


def test_the_review_is_searched_by_course_and_by_words(office):
    campaign, boxes = faculty()
    vote(boxes["LAW2"], 5, comment="Über {}")
    vote(boxes["ART1"], 5, comment="Paint {}")
    review(campaign, verdict="")

    def found(search):
        page = office.get(f"/campaigns/{campaign.pk}/comments/", {"q": search}).text
        return page.count("Über "), page.count("Paint ")

    assert [found(search) for search in ("über 3", "art1", "absent")] == [(1, 0), (0, 5), (0, 0)]


@pytest.mark.parametrize("fields", [{"#1": "praise"}, {"#x": "show"}, {"#" + "9" * 30: "show"}])
def test_a_tampered_review_is_refused(office, evaluation, fields):
    assert office.post(f"/campaigns/{evaluation.campaign_id}/comments/", fields).status_code == 400
