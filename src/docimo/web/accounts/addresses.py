"""Which e-mail addresses can be delivered to exactly as they are written."""

import re

import idna

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_MAILBOX = rf"{_ATOM}(?:\.{_ATOM})*"
_LABEL = r"[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
ORDINARY = rf"{_MAILBOX}@{_LABEL}(?:\.{_LABEL})*"
"""An address that SMTP carries as it stands (RFC 5321, 4.1.2)."""


def smtp_address(address: str) -> str:
    """The same address in ASCII. Raises ValueError, with the reason, if it has no such form.

    Python's own codec follows IDNA 2003, which turns straße.example into another domain.
    """
    if re.fullmatch(ORDINARY, address):
        return address
    mailbox, _, domain = address.rpartition("@")
    if not mailbox.isascii():
        raise ValueError(
            "Many mail servers cannot carry accents or other special letters before the @. "
            "Use the mailbox’s address in plain letters."
        )
    try:
        encoded = f"{mailbox}@{idna.encode(domain, strict=True).decode()}"
    except idna.IDNAError:
        raise ValueError("The part after the @ is not a domain name. Correct it.") from None
    if not re.fullmatch(ORDINARY, encoded):
        raise ValueError("It has a misplaced full stop, space or other sign. Correct it.")
    return encoded


def address_fault(address: str) -> str | None:
    """Why mail cannot be sent to this address, if it cannot."""
    try:
        smtp_address(address)
    except ValueError as error:
        return str(error)
    return None
