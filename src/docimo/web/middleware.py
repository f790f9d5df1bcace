"""What every request passes: access, size, protective headers, and faults."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from docimo.domain.errors import DocimoError
from docimo.web import refusals
from docimo.web.access import MEGABYTE, Access, anyone
from docimo.web.accounts.sessions import person_of
from docimo.web.heavy.children import cut_off
from docimo.web.heavy.routes import is_heavy
from docimo.web.logs import LOG
from docimo.web.phrases import remember_language
from docimo.web.refusals import Refusal
from docimo.web.uploads.files import MAX_UPLOAD

# Answer bars take their widths from style attributes.
_POLICY = (
    "default-src 'none'; style-src 'self'; style-src-attr 'unsafe-inline'; script-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'"
)

# Keys of the WSGI environment, which the guard shares with `lanes`. No header can set them.
IN_WORKER, IS_HEAVY, REFUSAL = "docimo.in_worker", "docimo.is_heavy", "docimo.refusal"


class Guard:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        remember_language(request, response)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if request.resolver_match and request.resolver_match.namespace == "api":
            return None  # It asks for a key.
        if REFUSAL in request.META:
            return refusals.page(request, request.META[REFUSAL])
        try:
            return _admit(request, getattr(view, "access", None))
        except (Refusal, DatabaseFault) as error:
            return self.process_exception(request, error)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return refusals.page(request, error)
        if isinstance(error, DocimoError):
            return refusals.page(request, Refusal("not_done", 400, reason=str(error)))
        if isinstance(error, DatabaseFault):
            return refusals.database_fault(request, error)
        if isinstance(error, MemoryError) and IN_WORKER not in request.META:
            LOG.error("The work on a file ran out of memory", exc_info=error)
            return refusals.page(request, cut_off())
        return None


def _admit(request: HttpRequest, access: Access | None) -> HttpResponse | None:
    if access is None:
        raise Refusal("forbidden")
    if access.rule is not anyone:
        person = person_of(request)
        if person is None:
            back = urlencode({"next": request.get_full_path()})
            return redirect(reverse("sign-in") + f"?{back}" * (request.method == "GET"))
        if not access.rule(person):
            raise Refusal("forbidden")
    if int(request.META.get("CONTENT_LENGTH") or 0) > access.max_bytes:
        raise Refusal("too_large", 413, megabytes=access.max_bytes // MEGABYTE)
    if IN_WORKER in request.META and is_heavy(request, access.max_bytes >= MAX_UPLOAD):
        request.META[IS_HEAVY] = True
        return HttpResponse()  # The child's reply takes its place.
    return None
