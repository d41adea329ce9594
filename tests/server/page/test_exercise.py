"""The exercise panel, in a browser: marks, views, tabs, small screens and the trace."""

import json
import threading

import pytest
from playwright.sync_api import expect

from tests.helpers.exercises import BINARY

pytestmark = pytest.mark.slow
BOXES = [{"responseType": "NUMBER", "answer": answer} for answer in ("41", "57")]
PAIR = {"context": {"question": {"title": "Pair", "parts": [{"content": "Both?", "responseAreas": BOXES}]}}}


def ball(teacher):
    teacher.page.get_by_role("combobox", name="Exercise").select_option(label="A ball thrown upwards")
    expect(teacher.page.locator("#sheet")).to_contain_text("How long does the ball")
    return teacher.page


def submit(page, value, box=1):
    page.get_by_label(f"Answer {box}").fill(value)
    page.get_by_role("button", name="Submit").nth(box - 1).click()


def paste(teacher, request):
    teacher.press("Paste a request")
    teacher.page.locator("#pasted").fill(json.dumps(request))
    teacher.press("Use this exercise")
    expect(teacher.page.get_by_role("dialog")).to_have_count(0)


def test_what_cannot_be_judged_is_no_attempt_and_the_trace_explains_the_hint(visit, newcomers):
    teacher = visit(newcomers)
    page = ball(teacher)
    for value, note in [("0,12,4", "Not marked"), (" ", "Give an answer first")]:
        submit(page, value)
        expect(page.locator(".unmarked")).to_contain_text(note)
    expect(teacher.say("Where do I begin?")).to_contain_text("Hint level 0 of 4. Nothing raised")
    submit(page, "t = 3 s")
    expect(page.get_by_label("Submissions")).to_have_text("Incorrect 3 s")
    expect(teacher.say("Why?")).to_contain_text("Hint level 1 of 4. A new wrong submission")
    expect(teacher.say("A hint, please")).to_contain_text("Hint level 2 of 4. The student asked for help")
    submit(page, "t = 1.22 s")
    expect(page.locator(".answer li").first).to_have_text("Correct 1.22 s")


def test_the_trace_names_each_check_and_the_panel_follows_the_part(visit, with_model, model):
    teacher = visit(with_model)
    page = ball(teacher)
    model.say("It is 7.35 m.", "Which equation has no $t$ in it?")
    trace = teacher.say("I am stuck on part b").locator(".trace")
    expect(trace).to_contain_text("that no closed answer or other secret is given away: failed")
    expect(trace).to_contain_text("that a step is left to the student: passed")
    expect(page.locator("#sheet")).to_contain_text("How high")
    assert "7.35" not in page.content()


def test_the_trace_says_how_the_message_was_read_and_reviewed(visit, newcomers, model, serve):
    visitor = visit(newcomers)
    visitor.choose("campus")
    expect(visitor.say("What does the product rule say?")).to_contain_text("matched the message best")

    client = serve(**model.reviewing)
    teacher = visit(str(client.base_url))
    ball(teacher)
    model.understand({"gives": "nothing"})
    model.say("What is the velocity at the top?")
    model.review("unreadable")
    trace = teacher.say("I wrote v = 12 - 9.8 t and then 12 + 9.8 = 21.8, and so on").locator(".trace")
    expect(trace).to_contain_text("The model read the message, and “tutor” took it")
    expect(trace).to_contain_text("for an answer given away in other words: could not be made")


def test_nothing_of_the_teachers_reaches_the_students_view(visit, newcomers):
    teacher = visit(newcomers)
    page = ball(teacher)
    page.get_by_text("Teacher", exact=True).click()
    expect(page.locator("#sheet")).to_contain_text("Marked against")
    submit(page, "1.22 s")
    expect(page.get_by_label("Submissions")).to_have_text("Correct 1.22 s")
    teacher.say("What is the answer?")
    expect(page.locator("#announcer")).to_contain_text("1.22")
    page.get_by_text("Student", exact=True).click()
    expect(page.locator(".welcome")).to_be_visible()
    assert "1.22" not in page.content()
    expect(teacher.say("What is the answer?")).not_to_contain_text("1.22")


@pytest.mark.parametrize(("width", "height"), [(390, 720), (667, 375)])
def test_on_a_phone_the_newest_mark_and_the_conversation_are_in_sight(visit, newcomers, width, height):
    teacher = visit(newcomers, viewport={"width": width, "height": height})
    page = ball(teacher)
    for value in ("2 s", "3 s", "1.22 s"):
        submit(page, value)
        expect(page.locator(".answer li", has_text=value)).to_be_in_viewport(ratio=0.99)
    assert page.locator("#scroller").bounding_box()["height"] >= 110
    teacher.say("Thanks")
    assert page.locator("#scroller").bounding_box()["height"] >= height / 2
    expect(page.locator("#send")).to_be_in_viewport(ratio=0.99)


def test_other_boxes_and_earlier_pastes_keep_their_work(visit, newcomers):
    teacher = visit(newcomers)
    page = ball(teacher)
    paste(teacher, PAIR)
    page.get_by_label("Answer 2").fill("5")
    submit(page, "41")
    expect(page.get_by_label("Submissions").first).to_have_text("Correct 41")
    expect(page.get_by_label("Answer 2")).to_have_value("5")
    teacher.say("Hello")
    paste(teacher, BINARY)
    expect(page.locator(".welcome")).to_be_visible()
    page.get_by_role("combobox", name="Exercise").select_option(label="Yours 1: Pair")
    expect(page.get_by_label("Submissions").first).to_have_text("Correct 41")
    expect(page.locator(".said")).to_have_text("Hello")
    teacher.press("Remove this exercise and its conversations")
    expect(page.locator("#example")).not_to_contain_text("Pair")


def test_two_tabs_keep_each_others_submissions_turns_and_drafts(visit, with_model, model):
    teacher, asked, go_on = visit(with_model), threading.Event(), threading.Event()
    page = ball(teacher)
    other = teacher.context.new_page()
    other.goto(with_model)
    submit(other, "2 s")
    expect(page.get_by_label("Submissions")).to_have_text("Incorrect 2 s")
    submit(page, "3 s")
    expect(other.locator(".answer li")).to_have_text(["Incorrect 3 s", "Incorrect 2 s"])

    model.say(lambda _: asked.set() or (go_on.wait(30) and "Think of the top."), "Think of the speed.")
    teacher.type("Why?")
    assert asked.wait(30)
    other.get_by_role("button", name="Can I have a hint?").click()
    expect(other.locator(".reply footer")).to_have_count(1)
    go_on.set()
    expect(other.locator(".said")).to_have_text(["Can I have a hint?", "Why?"])

    page.locator("#message").fill("Mine")
    other.locator("#message").fill("Theirs")
    page.reload()
    expect(page.locator("#message")).to_have_value("Mine")


def test_a_double_click_removes_once_and_errors_do_not_linger(visit, newcomers):
    teacher = visit(newcomers)
    page = ball(teacher)
    teacher.press("Documents")
    files = {"a.md": b"Ferns have spores.", "b.pdf": b"No PDF"}
    page.get_by_label("Add files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text} for name, text in files.items()]
    )
    page.get_by_role("button", name="Remove a.md").dblclick(delay=150)
    expect(page.locator("#uploads .problem")).to_be_visible()
    assert "400" in teacher.errors.pop()
    page.keyboard.press("Escape")
    teacher.press("Documents")
    expect(page.locator("#uploads li")).to_have_count(0)
    page.reload()
    teacher.press("Documents")
    expect(page.get_by_role("button", name="Restore a.md")).to_be_visible()
    page.keyboard.press("Escape")

    teacher.press("Paste a request")
    page.locator("#pasted").fill("{oops")
    teacher.press("Use this exercise")
    expect(page.locator("#paste-problem")).to_contain_text("not JSON")
    page.keyboard.press("Escape")
    expect(page.locator("#paste-problem")).to_be_empty()

    teacher.context.set_offline(True)
    teacher.press("Part b")
    expect(page.locator("#problem")).to_contain_text("was lost")
    teacher.context.set_offline(False)
    teacher.press("Part b")
    expect(page.locator("#problem")).to_be_empty()
