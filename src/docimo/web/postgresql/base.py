"""Connections that are READ COMMITTED, and come from the pool alive and with no session state.

None of this costs a request a round trip, as the pool's own `check` and `reset` would.
"""

import re
import selectors
import time
from collections.abc import Callable
from typing import Any

from django.db import Error as DatabaseFault
from django.db.backends.postgresql import base
from psycopg import Connection
from psycopg_pool import PoolTimeout

from docimo.web.faults import is_outage

_WAIT_SECONDS = 10
_ENDS_WITH_ITS_TRANSACTION = re.compile(
    r"[\s(]*(SELECT|INSERT|UPDATE|DELETE|WITH|SAVEPOINT|RELEASE|ROLLBACK|LOCK"
    r"|SET (LOCAL|TRANSACTION|CONSTRAINTS))\b",
    re.IGNORECASE,
)
_SESSION_FUNCTIONS = ("advisory_lock", "set_config")


class DatabaseWrapper(base.DatabaseWrapper):
    _last_refusal = 0.0
    """When this process's pool last failed to connect."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._is_reusable = True
        self.execute_wrappers.append(self._watch)

    def use_pool(self, size: int) -> None:
        """All threads share these settings."""
        self.settings_dict["OPTIONS"]["pool"] = {
            "min_size": 0,
            "max_size": size,
            # The pool would back off for minutes. Instead each borrower makes it try again, and
            # looks this often whether it has failed.
            "timeout": 0.05,
            "reconnect_timeout": 0,
            "reconnect_failed": self._note_refusal,
        }

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self._is_reusable = True
        if not self.pool:
            return super().get_new_connection(conn_params)
        started = time.monotonic()
        while True:
            try:
                borrowed = super().get_new_connection(conn_params)
            except PoolTimeout:
                if self._last_refusal > started or time.monotonic() > started + _WAIT_SECONDS:
                    raise
                continue
            if not _has_ended(borrowed):
                return borrowed
            borrowed.close()
            self.pool.putconn(borrowed)

    def _configure_connection(self, connection: Connection[Any]) -> bool:
        """Django's own option would miss the statements that run outside a transaction."""
        super()._configure_connection(connection)  # type: ignore[misc]
        connection.execute("SET default_transaction_isolation = 'read committed'")
        return True

    def _close(self) -> None:
        if self.connection is not None and not self._is_reusable:
            self.connection.close()  # The pool replaces it.
        super()._close()  # type: ignore[misc]

    def _watch(self, execute: Callable[..., Any], sql: Any, *arguments: Any) -> Any:
        if self._is_reusable and _may_change_session(str(sql)):
            self._is_reusable = False
        try:
            return execute(sql, *arguments)
        except DatabaseFault as error:
            if is_outage(error):  # After a failover, its host may be only a standby.
                self._is_reusable = False
            raise

    @classmethod
    def _note_refusal(cls, pool: object) -> None:
        cls._last_refusal = time.monotonic()


def _may_change_session(sql: str) -> bool:
    if not _ENDS_WITH_ITS_TRANSACTION.match(sql):
        return True
    lowered = sql.lower()
    return any(function in lowered for function in _SESSION_FUNCTIONS)


def _has_ended(idle: Connection[Any]) -> bool:
    """An idle connection has something to read once the server, or TCP's keepalive, ends it."""
    with selectors.DefaultSelector() as selector:
        selector.register(idle.fileno(), selectors.EVENT_READ)
        return bool(selector.select(0))
