"""A model as JSON. The saved file and the `model` of the command's output are the same object."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from docimo.analysis.adjust.model import INTERCEPT, Model
from docimo.analysis.factors.kinds import Numeric
from docimo.domain.errors import InputError, OutputError
from docimo.files.documents import read_json
from docimo.files.scratch import drafted_file
from docimo.stats.boxcox import MAX_LAMBDA

FORMAT, VERSION = "docimo-adjust", 1
STEPS = (
    "g(z) = (z^lambda - 1) / lambda and h(y) = (1 + lambda * y)^(1 / lambda); "
    "for lambda = 0 they are ln and exp",
    "y = g(1 + |rating - best|)",
    "eta = the intercept, plus each numeric factor (or its log2) times its estimate, "
    "plus the estimate of each category that the course is in",
    "mu = h(eta), or floor + floor^(1 - lambda) * (eta - g(floor)) if eta < g(floor); "
    "keep it between 0 and g(1 + |worst - best|)",
    "the adjusted rating lies h(mean + y - mu) - 1 from best, towards worst, within the scale",
)
_REMEDY = "Use a file written by `docimo adjust --save`, unchanged."


def as_json(model: Model) -> dict[str, Any]:
    fields = asdict(model)
    formula = fields.pop("formula")
    flat = {**formula.pop("scale"), "lambda": formula.pop("lam"), **formula}
    return {"format": FORMAT, "version": VERSION, "steps": STEPS, **flat, **fields}


def as_text(model: Model) -> str:
    return json.dumps(as_json(model), ensure_ascii=False, allow_nan=False, indent=2) + "\n"


def check_target(path: Path) -> None:
    """A model may replace an earlier model or an empty file, and nothing else."""
    try:
        if path.exists() and (not path.is_file() or path.stat().st_size):
            _fields(path)
        folder = next(parent for parent in path.absolute().parents if parent.exists())
    except (InputError, OSError):
        raise OutputError(
            f"{path} is not a saved model, so it was left as it is. Name a new file."
        ) from None
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise OutputError(f"{path} cannot be written. Name a file in a folder of your own.")


def save_model(model: Model, path: Path) -> None:
    check_target(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted_file(path) as draft:
            draft.write_text(as_text(model), encoding="utf-8")
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror}.") from error


def load_model(file: str | os.PathLike[str]) -> Model:
    from pydantic import TypeAdapter, ValidationError  # Only a saved model is worth its import.

    path = Path(file)
    fields = _fields(path)
    scale = {end: fields.get(end) for end in ("best", "worst")}
    formula = fields | {"scale": scale, "lam": fields.get("lambda")}
    try:
        model = TypeAdapter(Model).validate_python(fields | {"formula": formula})
        as_text(model)
    except ValidationError as error:
        place = [str(part) for part in error.errors()[0]["loc"] if part not in ("formula", "scale")]
        name = ".".join("lambda" if part == "lam" else part for part in place) or "best"
        raise InputError(f"{path} has no valid {name!r}. {_REMEDY}") from None
    except ValueError:
        raise InputError(f"{path} holds a number that is not finite. {_REMEDY}") from None
    if fault := _fault(model):
        raise InputError(f"{path} is damaged: {fault}. {_REMEDY}")
    return model


def _fields(path: Path) -> dict[str, Any]:
    try:
        fields = read_json(path)
    except OSError as error:
        raise InputError(f"The model {path} cannot be read: {error.strerror}.") from error
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f"{path} is not a saved model. {_REMEDY}")
    if fields.get("version") != VERSION:
        raise InputError(
            f"{path} is a model of version {fields.get('version')!r}, and this docimo reads "
            f"version {VERSION}. Upgrade docimo, or fit the model again."
        )
    return fields


def _fault(model: Model) -> str | None:
    formula, terms = model.formula, [term for factor in model.factors for term in factor.terms]
    if not terms or [c.term for c in model.coefficients] != [INTERCEPT, *terms]:
        return "its coefficients do not match its factors"
    if [test.factor for test in model.tests] != [factor.name for factor in model.factors]:
        return "its tests do not match its factors"
    numeric = [factor for factor in model.factors if isinstance(factor, Numeric)]
    if any(f.low >= f.high or (f.log and f.low <= 0) for f in numeric):
        return "a factor's range is impossible"
    if abs(formula.lam) > MAX_LAMBDA or formula.sigma2 <= 0 or model.n <= len(terms) + 2:
        return "'lambda', 'sigma2' or 'n' is out of range"
    if not 0 < formula.floor < formula.mean < formula.top:
        return "'floor' or 'mean' is outside the scale"
    return None
