"""The JSON API. Every error is an object with a `detail`."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from docimo.web.gate import api as gate
from docimo.web.logs import log_database_fault
from docimo.web.results import api as results

api = NinjaAPI(title="docimo", version="1", urls_namespace="api", docs_url=None)
api.add_router("", gate.router)
api.add_router("", results.router)


@api.exception_handler(DatabaseFault)
def _database_fault(request: HttpRequest, error: Any) -> HttpResponse:
    status = log_database_fault(error)
    detail = "The database is unavailable." if status == 503 else "The service met a fault."
    return api.create_response(request, {"detail": detail}, status=status)


@api.exception_handler(RequestDataTooBig)
def _too_large(request: HttpRequest, error: object) -> HttpResponse:
    return api.create_response(request, {"detail": "The request is too large."}, status=413)
