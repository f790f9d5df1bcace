"""An address is used exactly as it is written, or refused where it is entered."""

from importlib import import_module

import pytest
from django.apps import apps

from docimo.domain.errors import InputError
from docimo.files.reading import Reading
from docimo.web.accounts.addresses import smtp_address
from docimo.web.accounts.models import Person
from docimo.web.catalogue.roster.reading import read_roster
from docimo.web.config import read_config
from docimo.web.mail.models import Mail
from world import words

REFUSED = (
    *("jürgen@uni.example", "o’brien@uni.example", "почта@uni.example", "a..b@uni.example"),
    *("a@ｕｎｉ.example", "a@u\u200dni.example", "a@-uni.example", "a@uni.exa\xadmple"),
)


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("o'brien+law@uni.example", "o'brien+law@uni.example"),
        ("a@straße.example", "a@xn--strae-oqa.example"),
        ("a@münchen.example", "a@xn--mnchen-3ya.example"),
        ("a@βόλος.example", "a@xn--nxasmm1c.example"),
    ],
)
def test_a_domain_keeps_its_letters(written, sent, office):
    assert smtp_address(written) == sent
    office.post("/people/new/", {"email": written})
    assert Person.objects.filter(email=written).exists()


@pytest.mark.parametrize("address", REFUSED)
def test_the_office_cannot_enter_an_address_that_would_be_changed(address, office):
    assert "Mail cannot be sent to" in words(office.post("/people/new/", {"email": address}))
    assert Person.objects.count() == 1


def roster_with(tmp_path, key, cell):
    file = tmp_path / "roster.csv"
    file.write_text(f'course,{key}\nLAW1,ok@uni.example\nLAW2,"{cell}"\n', encoding="utf-8")
    return read_roster(Reading(file), {"course": "course", key: key}, "2027-spring", [], {})


@pytest.mark.parametrize("key", ["email", "teachers"])
@pytest.mark.parametrize("address", REFUSED)
def test_an_import_names_the_row_of_such_an_address(tmp_path, key, address):
    with pytest.raises(InputError, match=r"(row|line) 3"):
        roster_with(tmp_path, key, address)


def test_an_import_takes_each_teachers_whole_address(tmp_path):
    cell = "Anna <A@straße.example>; mailto:b@law.uni.example / c@uni.example."
    assert set(roster_with(tmp_path, "teachers", cell).people["email"]) == {
        *("ok@uni.example", "a@straße.example", "b@law.uni.example", "c@uni.example")
    }


def test_a_stored_address_is_used_exactly_or_not_at_all(postbox, received, invite, office):
    campaign = invite(2)
    Person.objects.filter(number="S0").update(email="jürgen@uni.example")
    Person.objects.filter(number="S1").update(email="a@straße.example")
    received()
    assert postbox.asked == [postbox.letters[0]["To"]] == ["a@xn--strae-oqa.example"]
    assert "accents" in words(office.get(f"/campaigns/{campaign.pk}/"))


def test_an_upgrade_withdraws_the_links_that_went_to_a_changed_address(invite):
    campaign = invite(4)
    stored = ("jürgen@uni.example", "a@straße.example", "a@münchen.example", "a@uni.example")
    for student, address in zip(Person.objects.filter(number__startswith="S"), stored, strict=True):
        Person.objects.filter(pk=student.pk).update(email=address)
        Mail.objects.create(person=student, campaign=campaign, kind="invitation", state="sent")
    import_module("docimo.web.mail.migrations.0003_earlier_mail").convert(apps, None)
    found = Mail.objects.order_by("pk").values_list("address", "state", "person__links_used")
    assert [*found] == [*zip(stored, ["failed"] * 2 + ["sent"] * 2, [1, 1, 0, 0], strict=True)]


def test_the_senders_address_is_checked_too():
    with pytest.raises(InputError, match="DOCIMO_MAIL_FROM"):
        read_config({"DOCIMO_MAIL_FROM": "Büro <qualität@uni.example>"})
