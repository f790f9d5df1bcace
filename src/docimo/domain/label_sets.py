"""Well-known answer labels, from one file for each language in words/labels.

A file lists its words for "not applicable", and its scales, under `best_first` or
`ideal_in_middle`. A bar separates the words that may stand at one point of one scale.
`spellings` gives the words that mean the same as another in every scale.
"""

from collections.abc import Mapping, Sequence

from docimo.domain.scales import Scale, answer_key
from docimo.domain.words import word_list

_LANGUAGES = [word_list(f"labels/{code}") for code in ("en", "it", "de", "fr", "es", "pt")]


def _scale(
    points: Sequence[str], spellings: Mapping[str, Sequence[str]], ideal_in_middle: bool
) -> Scale:
    labels = []
    synonyms: dict[str, str] = {}
    for point in points:
        label, *others = point.split("|")
        labels.append(label)
        respelt = [spelling for word in (label, *others) for spelling in spellings.get(word, ())]
        synonyms |= dict.fromkeys([*others, *respelt], label)
    return Scale(tuple(labels), synonyms, ideal_in_middle)


LABEL_SETS = {
    name: _scale(points, language["spellings"], ideal_in_middle=kind == "ideal_in_middle")
    for language in _LANGUAGES
    for kind in ("best_first", "ideal_in_middle")
    for name, points in language[kind].items()
}

NOT_APPLICABLE = frozenset(
    answer_key(label) for language in _LANGUAGES for label in language["not_applicable"]
)
