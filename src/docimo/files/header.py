"""Finding the header among a file's first rows."""

from collections import Counter
from collections.abc import Sequence

Rows = Sequence[Sequence[str]]
HEAD_ROWS = 60


def filled(row: Sequence[str]) -> int:
    # Some exports write a NUL character for an empty cell.
    return sum(bool(cell.strip().strip("\0")) for cell in row)


def header_place(rows: Rows) -> int:
    """The header's index, below any title, export details or row of group names."""
    width = Counter(len(row) for row in rows if filled(row) > 1).most_common(1)
    sizes = [0 if _is_remark(row) else filled(row[: width[0][0]] if width else row) for row in rows]
    fullest = max(sizes)
    place = sizes.index(fullest)
    # Data can be fuller than its header, when a column has no name.
    for above in range(place - 1, -1, -1):
        if sizes[above] == 0:
            break
        if 2 * sizes[above] > fullest and not _more_like_names(rows[place], rows[above]):
            place = above
    return place


def _is_remark(row: Sequence[str]) -> bool:
    """Such as "Exported:,1 March" or "# Faculty of Law"."""
    first = next((cell.strip() for cell in row if cell.strip()), "")
    return filled(row) <= 2 and (first.endswith(":") or first.startswith(("# ", "sep=")))


def _more_like_names(row: Sequence[str], above: Sequence[str]) -> bool:
    """Whether a row is a fuller list of distinct words than the row above it."""
    cells = [cell.strip() for cell in row if cell.strip()]
    words = all(any(letter.isalpha() for letter in cell) for cell in cells)
    return words and len(set(cells)) == len(cells) > filled(above) and bool(above[0].strip())
