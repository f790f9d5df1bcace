"""How many new answers it takes to open a run's box again, for a release or a review.

The office knows who has finished, so many small rounds would cut a class into named groups.
"""

MOST_ROUNDS = 3


def needed(threshold: int, earlier_rounds: int) -> int | None:
    """None if there can be no further round."""
    if earlier_rounds >= MOST_ROUNDS:
        return None
    return 2 * threshold if earlier_rounds else threshold


def is_due(threshold: int, earlier_rounds: int, newly_finished: int) -> bool:
    least = needed(threshold, earlier_rounds)
    return least is not None and newly_finished >= least
