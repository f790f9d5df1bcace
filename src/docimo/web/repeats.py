"""The rule on what is new, for careers, earlier surveys and panels.

Two publications can be subtracted. So each figure must rest on the same people as in every
earlier publication, or differ from it in enough of them. People are compared by what they add to
the figure and never by name, since a file can call the same student something else next time.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

Basis = Mapping[Any, Counter[Any]]
"""For each figure, how many of the people behind it have each outcome."""


def people_changed(one: Counter[Any], other: Counter[Any]) -> int:
    """The fewest people who can have been added, removed or changed between the two."""
    return max((one - other).total(), (other - one).total())


def is_too_close(one: Basis, other: Basis, needed: int) -> bool:
    """Whether a figure that both have differs in some people, but in fewer than `needed`."""
    shared = one.keys() & other.keys()
    return any(0 < people_changed(one[figure], other[figure]) < needed for figure in shared)


def conflicts(new: Basis, earlier: Sequence[Basis], needed: int) -> list[int]:
    """The places of the earlier publications with whose help `new` would expose a few people."""
    found = {place for place, basis in enumerate(earlier) if is_too_close(new, basis, needed)}
    for (first, one), (second, other) in combinations(enumerate(earlier), 2):
        if any(is_too_close(*pair, needed) for pair in _wholes_and_sums(new, one, other)):
            found |= {first, second}
    return sorted(found)


def _wholes_and_sums(*three: Basis) -> Iterator[tuple[Basis, Basis]]:
    """Two separate groups, such as two cohorts, can be added up and taken from a third."""
    for place, whole in enumerate(three):
        one, other = three[:place] + three[place + 1 :]
        separate = [
            figure
            for figure in one.keys() & other.keys()
            if one[figure] and other[figure] and one[figure].keys().isdisjoint(other[figure])
        ]
        yield whole, {figure: one[figure] + other[figure] for figure in separate}
