"""Keeping the terms in calendar order."""

from collections.abc import Iterable, Sequence

from docimo.domain.terms import merged
from docimo.domain.text import fold
from docimo.web.catalogue.models import Term


def add_terms(names: Iterable[str]) -> dict[str, Term]:
    """Every term, by its folded name.

    New ones go where their names say, and the others keep their order.
    """
    terms = {fold(term.name): term for term in Term.objects.all()}
    before = [term.name for term in terms.values()]
    new = []
    for name in names:
        if fold(name) not in terms:
            terms[fold(name)] = Term.objects.create(name=name)
            new.append(name)
    if new:
        arrange([terms[fold(name)] for name in merged(before, new)])
    return terms


def arrange(terms: Sequence[Term]) -> None:
    for place, term in enumerate(terms):
        term.place = place
    Term.objects.bulk_update(terms, ["place"])
