"""Log lines that hold no answers."""

import logging
import traceback
from typing import Any

from docimo.web.faults import cause_of, is_outage

LOG = logging.getLogger("docimo.web")


def log_database_fault(error: Exception) -> int:
    """Returns the HTTP status that it calls for. An outage needs no traceback."""
    if is_outage(error):
        LOG.error("The database is unavailable: %s", cause_of(error))
        return 503
    LOG.error("The database refused a statement", exc_info=error)
    return 500


class Discreet(logging.Formatter):
    """Shows where an error arose and its kind, but not its message, which can quote a ballot."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def formatException(self, ei: Any) -> str:
        _, error, trace = ei
        return "".join(traceback.format_tb(trace)) + cause_of(error)
