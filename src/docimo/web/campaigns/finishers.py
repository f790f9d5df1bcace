"""Who has finished an evaluation: people's keys, sorted and packed into four bytes each.

Looking one up or adding one takes no longer in a large class, and the order of arrival is lost.
"""

from bisect import bisect_left

Packed = bytes | memoryview
_WIDTH = 4
_FREE = b"\xff" * _WIDTH
"""A spare place at the end. SQLite writes half as much to a row whose size does not change."""
_SPARE_PLACES = 64


def has_finished(packed: Packed, person: int) -> bool:
    start = _offset(packed, person)
    return packed[start : start + _WIDTH] == person.to_bytes(_WIDTH)


def with_person(packed: Packed, person: int) -> bytes:
    start = _offset(packed, person)
    longer = b"".join([packed[:start], person.to_bytes(_WIDTH), packed[start:]])
    return longer[:-_WIDTH] if longer.endswith(_FREE) else longer + _FREE * _SPARE_PLACES


def unpacked(packed: Packed) -> list[int]:
    end = _offset(packed, int.from_bytes(_FREE))
    return [_person_at(packed, start) for start in range(0, end, _WIDTH)]


def _offset(packed: Packed, person: int) -> int:
    starts = range(0, len(packed), _WIDTH)
    return _WIDTH * bisect_left(starts, person, key=lambda start: _person_at(packed, start))


def _person_at(packed: Packed, start: int) -> int:
    return int.from_bytes(packed[start : start + _WIDTH])
