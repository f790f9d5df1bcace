"""Writing a roster's plan. Call it in a transaction.

On SQLite, ballots wait until it ends. So the many people and enrolments are written by plain SQL,
which is several times quicker than making a model instance for each.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Model

from docimo.web.accounts.models import Person
from docimo.web.catalogue.models import Course, Department, Enrolment, Run, Teaching, recount
from docimo.web.catalogue.roster.plan import Changes, Members, Plan
from docimo.web.catalogue.terms import add_terms
from docimo.web.database import execute

_BATCH = 5_000
_PEOPLE_AT_ONCE = 1_000


def save(plan: Plan) -> None:
    terms = add_terms(fields["name"] for fields in plan.terms.new.values())
    departments = _save(Department, plan.departments)
    for fields in (*plan.courses.new.values(), *plan.courses.changed.values()):
        if "department" in fields:
            fields["department_id"] = departments[fields.pop("department")]
    for key, fields in plan.courses.new.items():
        fields["key"] = key
    courses = _save(Course, plan.courses)
    for (course, term), fields in plan.runs.new.items():
        fields.update(course_id=courses[course], term=terms[term])
    runs = _save(Run, plan.runs)
    people = _save_people(plan.people)
    run_ids = pl.Series([runs[key] for key in plan.run_keys], dtype=pl.Int64)
    _save_members(Teaching, plan.teachings, run_ids, people)
    _save_members(Enrolment, plan.enrolments, run_ids, people)
    if plan.enrolments.new.height or plan.enrolments.removed:
        recount(Run.objects.filter(pk__in=runs.values()))


def _save(model: type[Model], changes: Changes) -> dict[Any, int]:
    records = model._default_manager
    for fields in changes.changed.values():
        records.filter(pk=fields["pk"]).update(**{n: v for n, v in fields.items() if n != "pk"})
    made = records.bulk_create((model(**fields) for fields in changes.new.values()), _BATCH)
    return changes.known | {key: record.pk for key, record in zip(changes.new, made, strict=True)}


def _save_people(changes: Changes) -> dict[str, int]:
    table, quote = Person._meta.db_table, connection.ops.quote_name
    by_columns = defaultdict(list)
    for fields in changes.changed.values():
        names = tuple(name for name in fields if name != "pk")
        by_columns[names].append([*(fields[name] for name in names), fields["pk"]])
    with connection.cursor() as cursor:
        for names, rows in by_columns.items():
            assignments = ", ".join(f"{quote(name)} = %s" for name in names)
            cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", rows)

    defaults = {f.attname: f.get_default() for f in Person._meta.fields if not f.primary_key}
    insert = f"INSERT INTO {table} ({', '.join(map(quote, defaults))}) VALUES"
    row = f"({', '.join(['%s'] * len(defaults))})"
    new, keys = list(changes.new.values()), dict(changes.known)
    for start in range(0, len(new), _PEOPLE_AT_ONCE):
        part = new[start : start + _PEOPLE_AT_ONCE]
        values = [fields.get(name, usual) for fields in part for name, usual in defaults.items()]
        keys.update(execute(f"{insert} {','.join([row] * len(part))} RETURNING email, id", *values))
    return keys


def _save_members(
    model: type[Teaching | Enrolment], members: Members, runs: pl.Series, people: Mapping[str, int]
) -> None:
    for start in range(0, len(members.removed), _BATCH):
        model.objects.filter(pk__in=members.removed[start : start + _BATCH]).delete()
    person = pl.col("email").replace_strict(people, return_dtype=pl.Int64)
    pairs = members.new.select(pl.format("({},{})", runs.gather(members.new["run"]), person))
    # Only whole numbers go into this SQL.
    with connection.cursor() as cursor:
        for part in pairs.iter_slices(_BATCH):
            values = ",".join(part.to_series())
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} (run_id, person_id) VALUES {values}"
            )
