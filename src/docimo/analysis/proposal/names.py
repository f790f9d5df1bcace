"""What a column's name suggests. The words are in domain/words/names.toml."""

import re
import unicodedata
from functools import cache

from docimo.domain.words import word_list

_WORDS = word_list("names")
_LINKS = frozenset(_WORDS["links"].split())
_ROLE_OF_WORD: dict[str, str] = {
    word: role for role, words in _WORDS["roles"].items() for word in words.split()
}
_ROLE_OF_PAIR: dict[frozenset[str], str] = {
    frozenset(pair.split()): role for role, pairs in _WORDS["pairs"].items() for pair in pairs
}
_LONGEST_NAME = 40


def role_of(name: str) -> str | None:
    """The role that the whole name stands for, as "Course code" and "Kursnummer" do."""
    return _role_of_letters("".join(words_of(name)))


def roles_mentioned(name: str) -> set[str]:
    """The roles of the name's single words, as in "Which course did you take?"."""
    return {_ROLE_OF_WORD[word] for word in words_of(name) if word in _ROLE_OF_WORD}


def words_of(name: str) -> list[str]:
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return [word for word in re.findall(r"[^\W_]+", plain) if word not in _LINKS]


def family_of(name: str) -> str | None:
    """What the columns of one grid share: "Q" for Q1 and Q2, "Rate" for "Rate [pace]"."""
    match = re.match(r"(?s)([^\W\d]{0,20}?)[\W_]*\d|(.+?)\s*(?:\[.*\]$|->)", name)
    return None if match is None else (match[1] or match[2] or "").casefold()


@cache
def _role_of_letters(letters: str) -> str | None:
    if letters in _ROLE_OF_WORD or len(letters) > _LONGEST_NAME:
        return _ROLE_OF_WORD.get(letters)
    for cut in range(1, len(letters)):
        # German joins words with an s, as in "Veranstaltungsnummer".
        first = _ROLE_OF_WORD.get(letters[:cut]) or _ROLE_OF_WORD.get(letters[:cut].rstrip("s"))
        second = first and _role_of_letters(letters[cut:])
        if first and second and (role := _ROLE_OF_PAIR.get(frozenset((first, second)))):
            return role
    return None
