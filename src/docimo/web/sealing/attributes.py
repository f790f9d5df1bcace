"""Keeping one JSON value of a model sealed."""

from typing import Any

from docimo.web.sealing.seals import seal, unseal


def sealed_in(field: str, room: int) -> Any:
    """An attribute that is stored in the binary `field`, and unsealed each time that it is read."""

    def read(row: Any) -> Any:
        return unseal(getattr(row, field))

    def write(row: Any, value: Any) -> None:
        setattr(row, field, seal(value, room))

    return property(read, write)
