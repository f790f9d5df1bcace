import itertools
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from docimo.web.ballots import views
from docimo.web.ballots.ballot import Ballot, Cell
from docimo.web.ballots.contents import Comments, Counts
from docimo.web.campaigns.finishers import with_person
from docimo.web.campaigns.models import Campaign
from docimo.web.phrases import phrases_in
from docimo.web.questionnaires.definition import template
from docimo.web.sealing.seals import encoded
from service import field
from world import answer, box, client_of, make_campaign, make_run, person, words


def test_answers_become_counts(evaluation):
    anna = person("anna").pk
    answer("s1", evaluation, {"q0-aims": "0", f"q{anna}-explains": "na", "q0-keep": " Zest\r\n"})
    answer("s0", evaluation, {"q0-aims": "4", "q0-keep": "All\0of it", "q0-change": " "})
    assert box(evaluation) == {
        "turnout": 2,
        "declined": 0,
        "finished": [person("s0").pk, person("s1").pk],
        "counts": {"0||aims": [1, 0, 0, 0, 1, 0], f"{anna}||explains": [0, 0, 0, 0, 0, 1]},
        "comments": {"0||keep": ["All of it", "Zest"]},
    }


def test_only_the_chosen_track_counts_and_each_teacher_apart(db):
    run = make_run(teachers=("anna", "ben"))
    evaluation, ben = make_campaign(run.term, "two-track").evaluations.get(), person("ben").pk
    both = {"q0-absence": ["0", "2"], f"q{ben}-clear": "1", "q0-suggestion": "More"}
    answer("s0", evaluation, both | {"track": "attending"})
    answer("s1", evaluation, both | {"track": "absent"})
    assert box(evaluation)["counts"] == {
        "0|absent|absence": [1, 0, 1, 0, 0, 1],
        f"{ben}|attending|clear": [0, 1, 0, 0, 0],
    }
    assert box(evaluation)["comments"] == {"0||suggestion": ["More", "More"]}


def test_declining_finishes_and_keeps_nothing(evaluation):
    answer("s0", evaluation, {"decline": "1", "q0-aims": "1", "q0-keep": "Unsent"})
    stored = box(evaluation)
    assert (stored["turnout"], stored["declined"]) == (1, 1)
    assert stored["counts"] == stored["comments"] == {}
    assert "nothing left" in words(client_of("s0").get("/to-do/"))
    assert "Title of LAW1" in words(client_of("s1").get("/to-do/")).partition("Still to do")[2]


def test_a_second_submission_changes_nothing(evaluation):
    client, path = client_of("s0"), f"/answer/{evaluation.pk}/"
    form = {"paper": field(client.get(path).text, "paper"), "q0-aims": "0"}
    client.post(path, form)
    first = box(evaluation)
    assert "counts once" in words(client.post(path, form | {"q0-aims": "3"}, follow=True))
    assert box(evaluation) == first


@pytest.mark.parametrize(
    "fields",
    [
        {"q0-aims": "5"},
        {"q0-aims": "-1"},
        {"q0-aims": "na"},
        {"q0-aims": ["0", "1"]},
        {"q0-aims": "0", "q999-explains": "0"},
        {"q0-aims": "0", "track": "attending"},
        {"q0-aims": "0", "paper": "forged"},
    ],
)
def test_a_tampered_form_is_refused(evaluation, fields):
    reply = answer("s0", evaluation, fields)
    assert (reply.status_code, box(evaluation)["turnout"]) == (400, 0)
    assert "does not offer" in words(reply)


def test_a_form_serves_only_its_own_student_and_course(evaluation):
    other = make_campaign(make_run("LAW2").term, only="LAW2").evaluations.get()
    form = {"paper": field(client_of("s0").get(f"/answer/{evaluation.pk}/").text, "paper")}
    form["q0-aims"] = "0"
    assert "another person" in words(client_of("s1").post(f"/answer/{evaluation.pk}/", form))
    assert client_of("s0").post(f"/answer/{other.pk}/", form).status_code == 400
    assert "not for one of your" in words(client_of("anna").get(f"/answer/{evaluation.pk}/"))
    assert box(evaluation)["turnout"] == box(other)["turnout"] == 0


def test_a_form_sent_after_closing_is_refused(evaluation):
    client, path = client_of("s0"), f"/answer/{evaluation.pk}/"
    form = {"paper": field(client.get(path).text, "paper"), "q0-aims": "0"}
    Campaign.objects.update(closes=timezone.now() - timedelta(seconds=1))
    assert "not open" in words(client.post(path, form))
    assert box(evaluation)["turnout"] == 0


def test_an_error_keeps_what_was_typed(evaluation):
    typed = "</textarea><b>" + "x" * 2_000
    reply = answer("s0", evaluation, {"q0-aims": "2", "q0-keep": typed})
    assert (reply.status_code, box(evaluation)["turnout"]) == (400, 0)
    assert "shorten this to 2000" in reply.text
    assert 'name="q0-aims" value="2" checked' in reply.text
    assert "&lt;/textarea&gt;&lt;b&gt;" + "x" * 2_000 in reply.text


def test_what_a_form_needs(db):
    definition = template("two-track")
    definition.blocks[1].items[0].required = True
    evaluation = make_campaign(make_run().term, definition).evaluations.get()
    assert 'href="#track"' in answer("s0", evaluation, {"q0-material": "0"}).text
    assert 'href="#q0-material"' in answer("s0", evaluation, {"track": "absent"}).text
    general = make_campaign(evaluation.run.term).evaluations.get()
    assert "at least one question" in answer("s0", general, {}).text


def test_an_expired_sign_in_keeps_the_form_and_stores_nothing(evaluation):
    path = f"/answer/{evaluation.pk}/"
    form = {"paper": field(client_of("s0").get(path).text, "paper"), "q0-keep": "Typed with care"}
    reply = client_of(None).post(path, form)
    assert "sign-in has ended" in reply.text and "Typed with care" in reply.text
    assert box(evaluation)["turnout"] == 0
    assert "Typed" not in str(reply.cookies)
    client_of("s0").post(path, form | {"paper": field(reply.text, "paper")})
    assert box(evaluation)["comments"] == {"0||keep": ["Typed with care"]}


def test_an_oversized_request_is_refused_unread(evaluation):
    reply = answer("s0", evaluation, {"q0-keep": "x" * 1_100_000})
    assert reply.status_code == 413 and "limit of 1 MB" in reply.text


def test_a_database_fault_returns_the_form_for_sending_again(evaluation, monkeypatch):
    def fail(*_):
        raise OperationalError("disk full")

    monkeypatch.setattr(views, "cast", fail)
    reply = answer("s0", evaluation, {"q0-keep": 'Say "more"'})
    assert reply.status_code == 503 and "Nothing was saved" in reply.text
    monkeypatch.undo()
    again = {name: field(reply.text, name) for name in ("paper", "q0-keep")}
    client_of("s0").post(f"/answer/{evaluation.pk}/", again)
    assert box(evaluation)["comments"] == {"0||keep": ['Say "more"']}


@pytest.mark.parametrize("questions", [1, 100])
def test_a_submission_takes_at_most_8_statements(db, questions):
    definition = template("general")
    item = definition.blocks[0].items[0]
    definition.blocks[0].items = [
        item.model_copy(update={"key": f"k{k}"}) for k in range(questions)
    ]
    evaluation = make_campaign(make_run().term, definition).evaluations.get()
    client, path = client_of("s0"), f"/answer/{evaluation.pk}/"
    form = {"paper": field(client.get(path).text, "paper"), "q0-keep": "Yes"}
    with CaptureQueriesContext(connection) as statements:
        client.post(path, form | {f"q0-k{k}": "1" for k in range(questions)})
    assert len(statements) <= 8
    assert len(box(evaluation)["counts"]) == questions


def test_a_box_is_the_same_in_any_order_of_arrival():
    ballots = {
        7: Ballot({Cell(0, "absent", "b"): [1, 0]}, {Cell(0, "", "y"): "Second"}),
        3: Ballot({Cell(4, "attending", "a"): [0, 1]}, {Cell(0, "", "y"): "First"}),
        5: Ballot({}, {Cell(0, "", "x"): "Other"}),
        9: Ballot(),
    }
    stored = set()
    for order in itertools.permutations(ballots):
        finishers, counts, comments = b"", Counts(), Comments()
        for student in order:
            finishers = with_person(finishers, student)
            counts.add(ballots[student])
            comments.add(ballots[student])
        stored.add((finishers, encoded(vars(counts)), encoded(vars(comments))))
    assert len(stored) == 1


def test_a_submission_changes_one_row_and_stores_no_time(evaluation):
    def everything():
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f"SELECT * FROM {table}")
                yield from ((table, repr(row)) for row in cursor.fetchall())

    before = set(everything())
    answer("s0", evaluation, {"q0-aims": "0", "q0-keep": "Text"})
    ((table, row),) = set(everything()) - before
    assert table == "campaigns_evaluation"
    assert "datetime" not in row


def test_the_form_speaks_the_students_language(evaluation):
    client, path = client_of("s0"), f"/answer/{evaluation.pk}/"
    german = client.get(path, headers={"Accept-Language": "de-AT,de;q=0.9"}).text
    assert '<html lang="de">' in german and "Stimme voll zu" in german
    assert "Chi leggerà" in client.get(f"{path}?lang=it").text
    assert "I miei questionari" in client.get("/to-do/").text


@pytest.mark.parametrize("language", ["it", "de"])
def test_every_phrase_is_translated_with_its_placeholders(language):
    def placeholders(phrases):
        return {key: {p.partition("}")[0] for p in text.split("{")[1:]} for key, text in phrases}

    assert placeholders(phrases_in(language).items()) == placeholders(phrases_in("en").items())
