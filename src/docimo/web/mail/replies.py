"""What a mail server's refusal means, by its stage, reply code (RFC 5321) and status (RFC 3463)."""

import re
from enum import Enum, auto

_STATUS = re.compile(r"[45]\.(\d{1,3}\.\d{1,3})\b")
_SESSION_CODES = {421, 432, 530, 534, 535, 538}
"""The server is closing, has too many connections, or wants TLS or a login."""
_ACCOUNT = {"1.7", "1.8", "4.5", "7.60", "2.251", "2.252", "2.253", "2.254", "2.255"}
"""A bad sender, Gmail's daily limit, and Microsoft's bars on a sender."""
_OWN_MAILBOX = {"2.0", "2.2"}
"""After the text, Microsoft means the sender's daily limit or full mailbox by these."""
_ADDRESS = {"1.1", "1.2", "1.3", "1.4", "1.6", "1.10", "2.1"}
"""The recipient's mailbox or domain is unknown, malformed, ambiguous, moved or disabled."""
_CONTENT = {"2.3", "3.4", "6.0", "6.1", "6.2", "6.3", "6.5"}
"""The message is too large, or cannot be read."""


class Stage(Enum):
    SESSION = auto()
    """Everything up to MAIL FROM, which is the same for every mail."""
    RECIPIENT = auto()
    DATA = auto()
    ACCEPTANCE = auto()
    """The whole text has been handed over."""


class Verdict(Enum):
    SERVER = auto()
    """The server or the account is at fault, so all mail waits."""
    DEFERRED = auto()
    """This mail waits. Quotas also come as plain refusals, so every unclear one counts as this."""
    REJECTED = auto()
    """This address or message will never be accepted."""
    UNCONFIRMED = auto()
    """The server has the text, and did not say whether it will deliver it."""


class NotSent(Exception):
    """`code` is None where the server gave no reply."""

    def __init__(self, stage: Stage, code: int | None, text: str) -> None:
        self.stage, self.code, self.text = stage, code, text

    def __str__(self) -> str:
        text = " ".join(self.text.replace("\0", "").split())
        text = re.sub(r"token=\S+", "token=…", text)  # A spam filter may quote the link.
        return f"{self.code} {text}" if self.code else text

    @property
    def is_permanent(self) -> bool:
        return self.code is not None and self.code >= 500

    def verdict(self, sender: str, recipient: str) -> Verdict:
        if self.code is None:
            return Verdict.UNCONFIRMED if self.stage is Stage.ACCEPTANCE else Verdict.SERVER
        found = _STATUS.match(self.text)
        status = found[1] if found else ""
        if self.stage is Stage.SESSION or self.code in _SESSION_CODES or status in _ACCOUNT:
            return Verdict.SERVER
        if self.stage is Stage.RECIPIENT:
            # Postfix holds back its refusal of a sender until now, and names whom it refuses.
            named = self.text.lower()
            if f"<{sender.lower()}>" in named and f"<{recipient.lower()}>" not in named:
                return Verdict.SERVER
        elif self.is_permanent and status in _OWN_MAILBOX:
            return Verdict.SERVER
        if self.is_permanent and status in _ADDRESS | _CONTENT:
            return Verdict.REJECTED
        return Verdict.DEFERRED
