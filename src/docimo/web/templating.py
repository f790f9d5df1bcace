"""The template environment. It extends the reports', so that pages can use their parts."""

from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from jinja2 import BaseLoader, Environment

from docimo.reports.templating import report_environment
from docimo.web.mail.stuck import outlook


def environment(loader: BaseLoader, **_: Any) -> Environment:
    made = report_environment(loader)
    made.globals.update(
        url=lambda name, *arguments: reverse(name, args=arguments),
        with_query=with_query,
        mail_outlook=outlook,
        today=date.today,
        config=settings.CONFIG,
        languages=dict(settings.LANGUAGES),
    )
    made.filters["moment"] = moment
    return made


def moment(when: datetime, zone: str = "UTC") -> str:
    return f"{when.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M} ({zone})"


def with_query(request: HttpRequest, **changes: object) -> str:
    """This page's address, with some of its parameters changed."""
    query = request.GET.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return f"?{query.urlencode()}"
