"""Playing one history twice, to see whether readers can tell what must stay hidden."""

from django.db import transaction


def tells_apart(history):
    """`history` takes the hidden fact, true or false, and returns all that readers saw."""
    seen = []
    for hidden in (False, True):
        with transaction.atomic():
            seen.append(history(hidden))
            transaction.set_rollback(True)
    assert seen[0]
    return seen[0] != seen[1]
