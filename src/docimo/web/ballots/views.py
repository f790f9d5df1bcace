"""The student's pages."""

from typing import Any
from urllib.parse import urlencode

from django.core import signing
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from docimo.web.access import Request
from docimo.web.accounts.models import Person
from docimo.web.accounts.sessions import person_of
from docimo.web.ballots.ballot import MAX_COMMENT
from docimo.web.ballots.box import cast, evaluation_for
from docimo.web.ballots.form import BallotForm, Tampered, Teachers
from docimo.web.campaigns.duties import duties
from docimo.web.campaigns.finishers import has_finished
from docimo.web.campaigns.models import Evaluation, State
from docimo.web.catalogue.models import Run
from docimo.web.followup.listing import told_to_students
from docimo.web.pages import done, next_path, page
from docimo.web.phrases import Phrases, language_of
from docimo.web.questionnaires.definition import Definition
from docimo.web.refusals import Refusal


def tasks_of(person: Person, evaluations: Q) -> dict[str, list[Evaluation]]:
    """The open evaluations that are `owed` and `finished`."""
    finished = {duty.evaluation: duty.finished for duty in duties(evaluations, Q(person=person))}
    found = Evaluation.objects.filter(pk__in=finished).select_related("campaign", "run__course")
    tasks: dict[str, list[Evaluation]] = {"owed": [], "finished": []}
    for evaluation in found.order_by("campaign__closes", "run__course__code"):
        tasks["finished" if finished[evaluation.pk] else "owed"].append(evaluation)
    return tasks


def to_do(request: Request) -> HttpResponse:
    return page(request, "ballots/to_do.html", **tasks_of(request.person, Q()), gate=None)


@csrf_exempt
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    """The form carries a signed `paper` that names its student and the teachers whom it shows.

    That stands in for the CSRF token, and lets a form be shown again after its session has ended.
    """
    person = person_of(request)
    if request.method == "POST":
        return _submit(request, pk, person)
    if person is None:
        return redirect(f"{reverse('sign-in')}?{urlencode({'next': request.get_full_path()})}")
    evaluation = evaluation_for(pk, person.pk)
    if has_finished(evaluation.finishers, person.pk):
        return _finished(request, "already_finished")
    _check_open(evaluation)
    staff = Person.objects.filter(teachings__run=evaluation.run_id).order_by("name", "pk")
    teachers = [(teacher.pk, str(teacher)) for teacher in staff]
    paper = signing.dumps([person.pk, pk, teachers], salt="paper")
    form = BallotForm(evaluation.campaign.definition, teachers, {})
    return _form_page(request, evaluation, form, paper)


def preview_page(request: HttpRequest, definition: Definition, threshold: int = 5) -> HttpResponse:
    form = BallotForm(definition, [(1, "First teacher"), (2, "Second teacher")], {})
    return _page(request, 200, form=form, threshold=threshold, evaluation=None, paper="")


def _submit(request: HttpRequest, pk: int, person: Person | None) -> HttpResponse:
    paper = request.POST.get("paper", "")
    student, teachers = _read_paper(paper, pk)
    if person and person.pk != student:
        return page(request, "accounts/other.html", 403)
    evaluation = evaluation_for(pk, student)
    _check_open(evaluation)
    form = BallotForm(evaluation.campaign.definition, teachers, dict(request.POST.lists()))
    try:
        ballot = form.ballot()
    except Tampered:
        raise Refusal("tampered", 400) from None
    if person is None or ballot is None:
        return _form_page(request, evaluation, form, paper, 400 if person else 403)
    counted = cast(evaluation, student, ballot)
    return _finished(request, "thanks" if counted else "already_finished")


def _read_paper(paper: str, pk: int) -> tuple[int, Teachers]:
    try:
        student, evaluation, teachers = signing.loads(paper, salt="paper")
    except signing.BadSignature:
        raise Refusal("tampered", 400) from None
    if evaluation != pk:
        raise Refusal("tampered", 400)
    return student, teachers


def _check_open(evaluation: Evaluation) -> None:
    if evaluation.campaign.state is not State.OPEN:
        raise Refusal("not_open", 409)


def _finished(request: HttpRequest, phrase: str) -> HttpResponse:
    onward = next_path(request)
    return done(
        request, Phrases(language_of(request))(phrase), "to-do" if onward == "/" else onward
    )


def _form_page(
    request: HttpRequest, evaluation: Evaluation, form: BallotForm, paper: str, status: int = 200
) -> HttpResponse:
    run = Run.objects.select_related("course", "term").get(pk=evaluation.run_id)
    evaluation.run, threshold = run, evaluation.campaign.min_answers
    context = {"form": form, "evaluation": evaluation, "paper": paper}
    return _page(request, status, **context, threshold=threshold, measures=told_to_students(run))


def _page(request: HttpRequest, status: int, **context: Any) -> HttpResponse:
    more = {"next": next_path(request), "max_comment": MAX_COMMENT}
    return page(request, "ballots/form.html", status, **context, **more)
