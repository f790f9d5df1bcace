"""Which requests are heavy."""

from django.http import HttpRequest

ROUTES = {
    *("roster-preview", "careers-preview", "survey-preview"),
    *("export", "gate-export", "panel-grades"),
}
"""The names of routes that always open an upload or make a file."""
_FILE_ENDINGS = (".pdf", ".xlsx")


def is_heavy(request: HttpRequest, takes_uploads: bool) -> bool:
    if takes_uploads and request.method == "POST":
        return True
    route = request.resolver_match.url_name if request.resolver_match else None
    return route in ROUTES or request.path.endswith(_FILE_ENDINGS)
