"""Importing a roster whole or not at all, with as little as possible done under the write lock."""

from django.db import IntegrityError, transaction
from django.db.models import Max

from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, Entry, record
from docimo.web.campaigns.coverage import follow_roster
from docimo.web.catalogue.roster.plan import Plan, plan_for
from docimo.web.catalogue.roster.reading import Roster
from docimo.web.catalogue.roster.saving import save
from docimo.web.database import large_cache, lock
from docimo.web.uploads.models import Upload


def import_roster(roster: Roster, replace: bool, file: Upload, actor: Person) -> str:
    """Returns what changed. The plan is made before the lock, and again if it is out of date."""
    seen = _last_change()
    plan = plan_for(roster, replace)
    try:
        with large_cache(), transaction.atomic():
            lock("roster")
            if _last_change() != seen:
                plan = plan_for(roster, replace)
            return _carry_out(plan, file, actor)
    except IntegrityError:  # A record was made or deleted with no entry in the audit log.
        with large_cache(), transaction.atomic():
            lock("roster")
            return _carry_out(plan_for(roster, replace), file, actor)


def _last_change() -> int | None:
    changes = Entry.objects.filter(action__in=(Action.IMPORT, Action.ROLE))
    last: int | None = changes.aggregate(last=Max("pk"))["last"]
    return last


def _carry_out(plan: Plan, file: Upload, actor: Person) -> str:
    changes = [
        f"{kind.lower()}: {', '.join(parts)}"
        for kind, (new, changed, _, removed) in plan.counts().items()
        if (parts := _said(new=new, changed=changed, removed=removed))
    ]
    summary = f"Imported {file.name} ({'; '.join(changes) or 'nothing changed'})."
    save(plan)
    follow_roster()
    record(actor, Action.IMPORT, summary)
    Upload.objects.filter(pk=file.pk).only("pk").delete()
    return summary


def _said(**counts: int) -> list[str]:
    return [f"{count:,} {what}" for what, count in counts.items() if count]
