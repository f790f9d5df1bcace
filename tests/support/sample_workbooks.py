"""Workbooks for tests.

Those in tests/files/workbooks are the first two, saved as .xls and .ods by LibreOffice,
and as .xlsb by SheetJS.
"""

import zipfile
from datetime import date

import xlsxwriter


def write_shown(path):
    """A merged title, a header of two rows, merged courses, and formatted numbers."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Résultats & notes")
        code, percent, rating, day = (
            book.add_format({"num_format": text}) for text in ("000000", "0%", "0.0", "d.m.yy")
        )
        sheet.merge_range("B1:F2", "Faculté de droit")
        sheet.merge_range("B4:B5", "Cours")
        sheet.merge_range("C4:C5", "Matricule")
        sheet.merge_range("D4:F4", "Résultats")
        sheet.write_row("D5", ["Part", "Note", "Jour"])
        sheet.merge_range("B6:B7", "Droit")
        sheet.merge_range("B8:B9", "")
        sheet.write("B8", 7, code)
        for row, student in enumerate([101, 1234567, "102", 0], start=5):
            sheet.write(row, 2, student, code)
            sheet.write(row, 3, 0.973, percent)
            sheet.write(row, 4, 4.26, rating)
            sheet.write(row, 5, date(2024, 3, 4), day)
    return path


def write_stray(path, cell="IV65536"):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["course", *"A" * 20])
        sheet.write_column("B1", ["q", *[4] * 20])
        sheet.write(cell, "stray")
    return path


def rewritten(path, change, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part] = change(parts[part].decode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path
