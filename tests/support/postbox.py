"""A real SMTP server on loopback, whose replies can be scripted."""

import asyncio
import email
import email.policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, AuthResult

from tools import free_port


class _Session(SMTP):
    async def smtp_DATA(self, arg):
        if refusal := self.event_handler.refusal("DATA", self.envelope.rcpt_tos[0]):
            await self.push(refusal)
        else:
            await super().smtp_DATA(arg)


class _Server(Controller):
    def factory(self):
        return _Session(self.handler, **self.SMTP_kwargs)


class Postbox:
    """`script` has a reply, or a function from the recipient to one, for each step that it names.

    The steps are AUTH, MAIL, RCPT, DATA, and END for the end of the text. At END, "drop" takes the
    mail and hangs up. `delays` are the seconds before the mail of a recipient is acknowledged.
    """

    def __init__(self):
        self.port, self.server = free_port(), None
        self.letters, self.recipients, self.asked = [], [], []
        self.script, self.delays = {}, {}
        self.connections = 0

    def start(self):
        self.server = _Server(
            self,
            hostname="127.0.0.1",
            port=self.port,
            authenticator=self.authenticate,
            auth_require_tls=False,
        )
        self.server.start()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.server.stop()

    @property
    def settings(self):
        return {"SMTP_URL": f"smtp://q:pw@127.0.0.1:{self.port}", "MAIL_FROM": "q@uni.example"}

    def refusal(self, step, recipient=None):
        reply = self.script.get(step)
        return reply(recipient) if callable(reply) else reply

    def authenticate(self, *_):
        refusal = self.refusal("AUTH")
        return AuthResult(success=not refusal, handled=False, message=refusal)

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.connections += 1
        return responses

    async def handle_MAIL(self, server, session, envelope, address, options):
        if refusal := self.refusal("MAIL"):
            return refusal
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.asked.append(address)
        if refusal := self.refusal("RCPT", address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
        refusal = self.refusal("END", recipient)
        if refusal == "drop":
            server.transport.abort()
        elif refusal:
            return refusal
        self.recipients.append(recipient)
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        await asyncio.sleep(self.delays.get(recipient, 0))
        return "250 OK"
