"""Synthetic students' ballots."""

import math
from collections.abc import Mapping, Sequence
from random import Random

from docimo.web.ballots.ballot import Ballot
from docimo.web.ballots.contents import Comments, Counts
from docimo.web.ballots.form import NOT_APPLICABLE, BallotForm, Teachers
from docimo.web.ballots.room import room_for
from docimo.web.campaigns.finishers import with_person
from docimo.web.campaigns.models import Evaluation
from docimo.web.questionnaires.definition import ABSENT, ATTENDING, Definition, Item

_CUTS = (0.9, -1.3, -3.0)
_COMMENTS = (
    "More worked examples, please.",
    "Put the slides online before the class.",
    "The pace in the second half was too fast.",
    "A mock exam would help.",
    "Nothing. It was the best course of my year.",
    "The room is too small for all of us.",
    "Tell us earlier which chapters to read.",
    "More time for questions at the end.",
    "The exercises should follow the lectures more closely.",
    "Shorter sessions, with a break.",
)
_TELLING = (
    "Write to me at someone@synthetic.example, and I will explain.",
    "Student 0042 should not be allowed to take up every session.",
)


def ballot(definition: Definition, teachers: Teachers, level: float, random: Random) -> Ballot:
    """`level` is how good the run is, on the logit scale of an answer."""
    track = ATTENDING if random.random() < 0.8 else ABSENT
    mood = level + random.gauss(0, 1) - 0.5 * (track == ABSENT)
    posted = {"track": [track]}
    for section in BallotForm(definition, teachers, {}).sections:
        for item in section.block.items:
            posted[section.field(item)] = [str(value) for value in _answer(item, mood, random)]
    declines = random.random() < 0.02
    return Ballot() if declines else BallotForm(definition, teachers, posted).ballot() or Ballot()


def fill(
    evaluation: Evaluation,
    definition: Definition,
    teachers: list[int],
    ballots: Mapping[int, Ballot],
) -> None:
    """Put each student's ballot into an empty box at once, even if its campaign has closed."""
    counts, comments, finishers = Counts(), Comments(), b""
    for student, own in ballots.items():
        counts.add(own)
        comments.add(own)
        finishers = with_person(finishers, student)
    room = room_for(definition, len(teachers))
    Evaluation.objects.filter(pk=evaluation.pk).update(
        turnout=len(ballots),
        teachers=teachers,
        finishers=finishers,
        sealed_counts=counts.sealed(room.counts),
        sealed_comments=comments.sealed(room.comments),
    )


def _answer(item: Item, mood: float, random: Random) -> Sequence[object]:
    if item.kind == "text":
        return [random.choice(_COMMENTS if random.random() < 0.97 else _TELLING)] * (
            random.random() < 0.25
        )
    if item.kind == "ticks":
        return [place for place in range(len(item.options)) if random.random() < 0.3]
    if item.ideal == "middle":
        return random.choices(range(3), (1, 6, 3))
    if item.not_applicable and random.random() < 0.04:
        return [NOT_APPLICABLE]
    share = random.uniform(1e-9, 1 - 1e-9)
    return [sum(mood + math.log(share / (1 - share)) < cut for cut in _CUTS)]
