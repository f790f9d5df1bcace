"""Uploading careers and earlier surveys in the test database."""

from django.core.files.uploadedfile import SimpleUploadedFile

from service import field
from world import words


def upload(office, kind, text, name="old.csv"):
    file = SimpleUploadedFile(name, text.encode())
    return office.post("/results/evidence/", {"file": file, kind: ""}).url


def confirm(office, path, fields):
    preview = office.post(path, fields)
    assert 'name="import"' in preview.text, words(preview)
    return office.post(path, fields | {"import": field(preview.text, "import")})
