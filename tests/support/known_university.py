"""One synthetic university whose scores are known, and the many ways of saving its answers."""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

COURSES = [("BIO", 101), ("HIS", 101), ("HIS", 220), ("LAW", 220), ("LAW", 305), ("MAT", 410)]
TERMS = [(2023, 1), (2023, 2), (2024, 1)]
TEACHERS = [("Ada", "Stone"), ("Ben", "Stone"), ("Cleo", "Reed"), ("Dan", "Marsh")]
QUESTIONS = 4
REVERSED = 3
MIN_ANSWERS = 5

# Finnish stands for the languages in which no column's name is known.
_LANGUAGES = {
    "en": "Course|Subject|Course number|Term|Year|Semester|Teacher|First name|Last name|Question"
    "|Answer|Responses|Student ID|Year of study|Gender|Study hours|Comments",
    "it": "Insegnamento|Materia|Codice|Periodo|Anno|Semestre|Docente|Nome docente|Cognome docente"
    "|Domanda|Risposta|Risposte|Matricola|Anno di corso|Genere|Ore di studio|Commenti",
    "de": "Veranstaltung|Fachbereich|Kursnummer|Periode|Jahr|Semester|Lehrperson|Vorname|Nachname"
    "|Frage|Antwort|Anzahl|Matrikelnummer|Fachsemester|Geschlecht|Lernstunden|Kommentar",
    "fr": "Cours|Matière|Numéro du cours|Période|Année|Semestre|Enseignant|Prénom|Nom|Question"
    "|Réponse|Répondants|Numéro étudiant|Année d'études|Genre|Heures de travail|Commentaires",
    "es": "Asignatura|Departamento|Código|Periodo|Año|Semestre|Profesor|Nombre|Apellidos|Pregunta"
    "|Respuesta|Respuestas|Alumno|Año de carrera|Sexo|Horas de estudio|Comentarios",
    "pt": "Disciplina|Departamento|Código|Período|Ano|Semestre|Professor|Nome|Sobrenome|Pergunta"
    "|Resposta|Respondentes|Aluno|Ano do curso|Sexo|Horas de estudo|Comentários",
    "fi": "Kurssi|Oppiaine|Tunnus|Lukukausi|Vuosi|Jakso|Opettaja|Etunimi|Sukunimi|Kysymys|Vastaus"
    "|Vastaajia|Opiskelija|Vuosikurssi|Sukupuoli|Tunnit|Palaute",
}
_FIELDS = (
    "course subject number term year semester teacher first last question answer respondents "
    "student study_year gender hours comment"
)
HEADERS = {
    language: dict(zip(_FIELDS.split(), names.split("|"), strict=True))
    for language, names in _LANGUAGES.items()
}
LABELS = {
    "en": "Always|Often|Sometimes|Rarely|Never",
    "it": "Completamente d'accordo|D'accordo|Neutrale|In disaccordo|Completamente in disaccordo",
    "de": "Trifft voll zu|Trifft zu|Teils/teils|Trifft nicht zu|Trifft gar nicht zu",
    "fr": "Toujours|Souvent|Parfois|Rarement|Jamais",
    "es": "Totalmente de acuerdo|De acuerdo|Neutral|En desacuerdo|Totalmente en desacuerdo",
    "pt": "Concordo totalmente|Concordo|Neutro|Discordo|Discordo totalmente",
    "fi": "Aina|Usein|Joskus|Harvoin|Ei koskaan",
}
_WORDING = ["Explained well", "Useful notes", "Fair marking", "Pace of the lectures"]


@dataclass(frozen=True)
class Ballot:
    student: int
    course: tuple[str, int]
    term: tuple[int, int]
    teacher: tuple[str, str]
    places: tuple[int, ...]
    """Each answer's place, from 0 for the best."""


def ballots():
    random, found = np.random.default_rng(2027), []
    for course in COURSES:
        quality = random.normal(0.7, 0.6)
        for term in TERMS:
            teacher = TEACHERS[random.integers(len(TEACHERS))]
            size = int(random.choice([2, 4, 9, 14, 23, 37], p=[0.1, 0.1, 0.2, 0.2, 0.2, 0.2]))
            run = quality + random.normal(0, 0.4)
            for _ in range(size):
                opinions = run + random.normal(0, 0.9) + random.normal(0, 0.7, QUESTIONS)
                places = 4 - np.digitize(opinions, [-1.4, -0.6, 0.2, 1.2])
                found.append(Ballot(len(found), course, term, teacher, tuple(places.tolist())))
    return found


def true_scores():
    """The size and score of every run, and of each course's last run that may be shown."""
    runs = defaultdict(list)
    for ballot in ballots():
        runs[ballot.course, ballot.term].append(ballot.places)
    scores = {
        run: (len(rows), round(100 - 25 * float(np.mean(rows)), 6))
        for run, rows in runs.items()
        if len(rows) >= MIN_ANSWERS
    }
    latest = {course: score for (course, _), score in sorted(scores.items())}
    return sorted(scores.values()), sorted(latest.values())


@dataclass(frozen=True)
class Layout:
    shape: str
    """"wide", "long", "counts" or "percentages"."""
    language: str
    answers: str
    """"labels", "5 best" or "1 best"."""
    split_course: bool
    split_term: bool
    split_teacher: bool
    numbered: bool
    """Whether the questions are called Q1 to Q4, or by their wording."""
    reversed: bool
    decoys: bool
    shuffled: bool
    separator: str

    @classmethod
    def drawn(cls, seed):
        random = np.random.default_rng(seed)
        return cls(
            str(random.choice(["wide", "wide", "long", "counts", "percentages"])),
            str(random.choice([*_LANGUAGES, "fi"])),
            str(random.choice(["labels", "5 best", "1 best"])),
            *(random.random(7) < 0.4).tolist(),
            str(random.choice([",", ";", "\t"])),
        )

    @property
    def names(self):
        return HEADERS[self.language]

    @property
    def questions(self):
        return [f"Q{k + 1}" for k in range(QUESTIONS)] if self.numbered else _WORDING

    @property
    def scale(self):
        """Best first."""
        if self.answers == "labels":
            return LABELS[self.language].split("|")
        return [5, 4, 3, 2, 1] if self.answers == "5 best" else [1, 2, 3, 4, 5]

    @property
    def count_columns(self):
        return [answer if self.answers == "labels" else f"Rated {answer}" for answer in self.scale]

    def keys(self):
        """The columns of each key, as the study file should name them."""
        fields = {
            "course": ["subject", "number"] if self.split_course else ["course"],
            "term": ["year", "semester"] if self.split_term else ["term"],
            "teacher": ["first", "last"] if self.split_teacher else ["teacher"],
        }
        return {key: [self.names[field] for field in own] for key, own in fields.items()}

    def write(self, path):
        random = np.random.default_rng(0)
        counted = self.shape in ("counts", "percentages")
        rows = list(self._counted() if counted else self._individual(random))
        if self.shuffled:
            rows = [rows[place] for place in random.permutation(len(rows))]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=self.separator)
            writer.writeheader()
            writer.writerows(rows)
        return path

    def _key_cells(self, ballot):
        cells = {
            "course": "".join(map(str, ballot.course)),
            "term": f"{ballot.term[0]}-S{ballot.term[1]}",
            "teacher": " ".join(ballot.teacher),
            **dict(zip(("subject", "number"), ballot.course, strict=True)),
            **dict(zip(("year", "semester"), ballot.term, strict=True)),
            **dict(zip(("first", "last"), ballot.teacher, strict=True)),
        }
        named = {self.names[field]: cell for field, cell in cells.items()}
        return {name: named[name] for names in self.keys().values() for name in names}

    def _given(self, ballot):
        """The places on the scale as it was offered."""
        places = list(ballot.places)
        if self.reversed:
            places[REVERSED] = 4 - places[REVERSED]
        return places

    def _individual(self, random):
        for ballot in ballots():
            row = self._key_cells(ballot)
            if self.decoys:
                row |= {
                    self.names["student"]: f"S{ballot.student:05}",
                    self.names["study_year"]: random.integers(1, 6),
                    self.names["gender"]: random.choice(["F", "M"]),
                    self.names["hours"]: round(random.uniform(0, 20), 1),
                    self.names["comment"]: f"A synthetic remark, the {ballot.student}th of them",
                }
            answers = [self.scale[place] for place in self._given(ballot)]
            if self.shape == "wide":
                yield row | dict(zip(self.questions, answers, strict=True))
            else:
                for question, answer in zip(self.questions, answers, strict=True):
                    yield row | {self.names["question"]: question, self.names["answer"]: answer}

    def _counted(self):
        counts = defaultdict(Counter)
        for ballot in ballots():
            for question, place in zip(self.questions, self._given(ballot), strict=True):
                counts[tuple(self._key_cells(ballot).items()), question][place] += 1
        for (keys, question), own in counts.items():
            row = {**dict(keys), self.names["question"]: question}
            if self.shape == "percentages" or self.decoys:
                row[self.names["respondents"]] = own.total()
            # Numbers rise from left to right, and labels start with the worst.
            for place in range(5) if self.answers == "1 best" else range(4, -1, -1):
                share = round(100 * own[place] / own.total(), 1)
                row[self.count_columns[place]] = own[place] if self.shape == "counts" else share
            yield row
