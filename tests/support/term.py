"""A whole term in Chromium, with a small exam-booking system that calls the gate."""

import html
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx
from playwright.sync_api import expect

from stored import boxes_of
from tools import check_page, eventually

ROSTER = """Enrolments

Term;Course;Title;Department;Teachers;Teacher e-mails;Student number;Student e-mail
2027-spring;LAW1;Torts;Law;Teacher A, Teacher B;a@uni.example, b@uni.example;001;S1@uni.example
2027-spring;LAW1;Torts;Law;Teacher A, Teacher B;a@uni.example, b@uni.example;002;s2@uni.example
2027-spring;LAW1;Torts;Law;Teacher A, Teacher B;a@uni.example, b@uni.example;003;s3@uni.example
"""


class Booking(BaseHTTPRequestHandler):
    """It follows docs/gate.md: only a clear "not yet" holds a student back."""

    def do_GET(self):
        check = dict(parse_qsl(urlsplit(self.path).query), return_to=self.server.url + self.path)
        try:
            reply = httpx.get(self.server.gate, params=check, headers=self.server.key, timeout=30)
            link = reply.raise_for_status().json()["link"]
        except httpx.HTTPError:
            link = None
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        page = f'<a href="{html.escape(link)}">First the questionnaire</a>' if link else "Booked"
        self.wfile.write(page.encode())

    def log_message(self, *_):
        pass


@contextmanager
def exam_system(service):
    with ThreadingHTTPServer(("127.0.0.1", 0), Booking) as server:
        server.url = f"http://localhost:{server.server_port}"
        server.gate = f"{service.url}/api/v1/gate"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def sign_in_by_mail(service, page, address):
    page.get_by_label("Your university e-mail address").fill(address)
    press(page, "Send me a link")
    (letter,) = eventually(
        lambda: [m for m in service.mail() if m["To"] == address and "link" in m["Subject"]]
    )
    page.goto(re.search(r"http\S+", letter.get_content())[0])
    press(page, f"Continue as {address}")


def open_a_campaign(service, office, exams):
    office.goto(service.link("account at"))
    office.get_by_label("Your name").fill("Quality office")
    office.get_by_label("Your e-mail address").fill("office@uni.example")
    press(office, "Create the account")
    follow(office, "Import the roster")
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    office.get_by_label("File", exact=True).set_input_files(file)
    press(office, "Preview")
    check_page(office)
    press(office, "Import")
    follow(office, "Questionnaires")
    office.get_by_label("Name").fill("Ours")
    press(office, "Create")
    follow(office, "Gate")
    follow(office, "A new key")
    office.get_by_label("Name").fill("Exams")
    office.get_by_label("Return addresses").fill(f"{exams.url}/book")
    press(office, "Make the key")
    exams.key = {"Authorization": f"Bearer {office.locator('#secret').inner_text()}"}
    follow(office, "Campaigns")
    follow(office, "Set up the campaign")
    office.get_by_label("Questionnaire").select_option(label="Ours")
    office.get_by_label("Time zone").select_option("Europe/Rome")
    office.get_by_label("Also ask classes").check()
    press(office, "Save")
    press(office, "Open now")


def choose(page, question, answer):
    page.get_by_role("group", name=question).get_by_label(answer, exact=True).check()


def attend(page):
    expect(page.get_by_text("In class: Teacher A")).to_be_hidden()
    choose(page, "half of the classes", "Yes")
    choose(page, "Teacher B: Does the teacher explain", "More yes than no")
    page.get_by_role("group", name="material enough").get_by_role("radio").first.focus()
    page.keyboard.press("Space")
    page.get_by_label("one change").fill("More cases")
    page.get_by_role("button", name="Send my answers").press("Enter")


def stay_away(page):
    check_page(page)
    page.get_by_label("one change").fill("Evening classes")
    press(page, "Send my answers")
    expect(page.get_by_label("one change")).to_have_value("Evening classes")
    check_page(page)
    choose(page, "half of the classes", "No")
    choose(page, "kept you from", "A job")
    choose(page, "material enough", "Definitely no")
    check_page(page)
    press(page, "Send my answers")
    check_page(page)


def decline(page):
    page.get_by_text("I prefer not to answer").click()
    press(page, "Finish without answering")


def run_a_term(service, chromium, sign_in=sign_in_by_mail):
    """`sign_in(service, page, address)` starts on the sign-in page."""
    with exam_system(service) as exams, chromium.new_context() as desk:
        office = desk.new_page()
        open_a_campaign(service, office, exams)
        for number, fill_in in enumerate((attend, stay_away, decline), start=1):
            # The accessibility checker is a script; the other two students have none.
            phone = {"viewport": {"width": 360, "height": 700}}
            with chromium.new_context(**phone, java_script_enabled=fill_in is stay_away) as own:
                student = own.new_page()
                student.goto(f"{exams.url}/book?student=00{number}&course=LAW1")
                follow(student, "First the questionnaire")
                if fill_in is stay_away:
                    check_page(student)
                sign_in(service, student, f"s{number}@uni.example")
                fill_in(student)
                follow(student, "Back to the exam registration")
                expect(student.locator("body")).to_have_text("Booked")
        office.reload()
        expect(office.locator(".stats")).to_contain_text("100%")
        office.get_by_text("Close now").first.click()
        press(office, "Yes, close now")
        expect(office.locator("[aria-current=step]")).to_have_text("closed")

    ((teacher,),) = service.sql("SELECT id FROM accounts_person WHERE name = 'Teacher B'")
    (box,) = boxes_of(service)
    counts = box["counts"]
    assert (box["turnout"], box["declined"]) == (3, 1)
    assert counts == {
        "0|absent|absence": [1, 0, 0, 0, 0, 1],
        "0|absent|material": [0, 0, 0, 1, 0],
        "0|attending|material": [1, 0, 0, 0, 0],
        f"{teacher}|attending|clear": [0, 1, 0, 0, 0],
    }
