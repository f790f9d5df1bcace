"""Describe the mail that version 0.1.0 left, and withdraw what it sent to a changed address."""

from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def was_changed(address: str) -> bool:
    mailbox, _, domain = address.rpartition("@")
    if domain.isascii() or not mailbox.isascii():
        return not mailbox.isascii()
    try:
        return domain.encode("idna").decode("idna") != domain
    except UnicodeError:
        return False  # Nothing could be sent to it.


def convert(apps: Any, _: Any) -> None:
    mail = apps.get_model("mail", "Mail").objects
    people = apps.get_model("accounts", "Person").objects
    address = Subquery(people.filter(pk=OuterRef("person")).values("email"))
    tried = mail.filter(state__in=("sending", "sent", "failed"))
    tried.update(tried=F("due"), address=address, handed_over=True)
    for pk, email in list(people.values_list("pk", "email")):
        if was_changed(email):
            # A stranger may hold this person's links, or have used one.
            person = people.filter(pk=pk)
            person.update(links_used=F("links_used") + 1, sign_outs=F("sign_outs") + 1)
            sent = mail.filter(person=pk, state="sent")
            sent.update(state="failed", remark="An earlier version sent it to a changed address.")


class Migration(migrations.Migration):
    dependencies = [("mail", "0002_outcomes"), ("accounts", "0001_initial")]
    operations = [migrations.RunPython(convert)]
