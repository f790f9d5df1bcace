"""The pages that say no. None of them needs the database."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from docimo.web.logs import log_database_fault
from docimo.web.pages import bare_page


class Refusal(Exception):
    """Stops a request with one of the phrases, in the visitor's language."""

    def __init__(self, phrase: str, status: int = 403, **values: object) -> None:
        self.phrase, self.status, self.values = phrase, status, values


def page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return bare_page(request, "refusal.html", refusal.status, refusal=refusal)


def database_fault(request: HttpRequest, error: Exception) -> HttpResponse:
    """The page carries what was posted, so that the same form can be sent again."""
    status = log_database_fault(error)
    context = {"posted": list(request.POST.lists()), "is_outage": status == 503}
    response = bare_page(request, "unavailable.html", status, **context)
    if context["is_outage"]:
        response.headers["Retry-After"] = "10"
    return response


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return page(request, Refusal("stale_form"))


def bad_request(request: HttpRequest, exception: Any) -> HttpResponse:
    return page(request, Refusal("bad_request", 400))


def forbidden(request: HttpRequest, exception: Any) -> HttpResponse:
    return page(request, Refusal("forbidden"))


def not_found(request: HttpRequest, exception: Any) -> HttpResponse:
    return page(request, Refusal("not_found", 404))


def server_error(request: HttpRequest) -> HttpResponse:
    return page(request, Refusal("server_error", 500))
