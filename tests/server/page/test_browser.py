"""The page as a teacher uses it."""

import json
import re
import subprocess
import threading

import pytest
from playwright.sync_api import expect

from tests.helpers.exercises import BINARY
from tests.helpers.model_server import HANG, Stream, chunk
from tests.helpers.shim import bare_environment

HOSTILE = (
    '<img src=x onerror="alert(1)"><script>alert(2)</script> [a](javascript:alert(3)) '
    r"![b](https://example.invalid/b.png) "
    r"$\href{javascript:alert(4)}{c} \text{</mtext><img src=x onerror=alert(5)>}$"
)
pytestmark = pytest.mark.slow


def test_tutoring_with_submissions_a_withheld_draft_and_the_teachers_view(visit, with_model, model):
    teacher = visit(with_model)
    page = teacher.page
    page.get_by_role("combobox", name="Exercise").select_option(label="A ball thrown upwards")
    expect(page.locator("#sheet")).to_contain_text("How long does the ball")
    teacher.press("Part b")
    expect(page.locator("#sheet")).to_contain_text("How high")
    page.get_by_label("Answer 1").fill("14.7 m")
    teacher.press("Submit")
    expect(page.get_by_label("Submissions")).to_have_text("Incorrect 14.7 m")

    model.say("It is 7.35 m.", "Which equation has no $t$ in it?")
    reply = teacher.say("Why is that wrong?")
    expect(reply).to_contain_text("Part (b), hint level 1")
    expect(reply).to_contain_text("A draft was withheld")
    expect(reply.locator("math")).to_have_count(1)
    expect(page.locator("#announcer")).to_contain_text("Which equation")
    assert "14.7 m" in model.replies[-1].system
    assert "7.35" not in page.content()

    page.get_by_text("Teacher", exact=True).click()
    expect(page.locator("#sheet")).to_contain_text("Marked against: 7.35 m")
    model.say("It is 7.35 m.")
    expect(teacher.say("What is the answer?")).to_contain_text("7.35")
    page.get_by_text("Student", exact=True).click()
    expect(page.locator("#turns")).not_to_contain_text("7.35")
    page.get_by_label("Answer 1").fill("735 cm")
    teacher.press("Submit")
    expect(page.get_by_label("Submissions")).to_contain_text("Correct 735 cm")


def test_a_pasted_request(visit, newcomers):
    teacher = visit(newcomers)
    expect(teacher.page.locator("#notice")).to_be_visible()
    teacher.press("Paste a request")
    for text, place, shown in [
        ("{oops", "#paste-problem", "not JSON"),
        (json.dumps(BINARY), "#sheet", "to decimal"),
    ]:
        teacher.page.locator("#pasted").fill(text)
        teacher.press("Use this exercise")
        expect(teacher.page.locator(place)).to_contain_text(shown)
    reply = teacher.say("Can I have a hint?")
    expect(reply).to_contain_text("What is each place worth?")
    expect(reply).not_to_contain_text("No language model")


def test_the_sentence_that_supports_a_claim_is_highlighted(visit, with_model, model):
    teacher = visit(with_model)
    page = teacher.page
    teacher.press("Documents")
    notes = b"# Kilns\n\nClay dries first. A **kiln** is fired\nfor $t^2$ hours on Mondays. Glaze comes last."
    page.get_by_label("Add files").set_input_files(
        {"name": "k.md", "mimeType": "text/plain", "buffer": notes}
    )
    expect(page.locator("#uploads")).to_contain_text("Added")
    page.keyboard.press("Escape")
    teacher.choose("docs")
    model.say("The kiln is fired on Mondays [1].")
    teacher.say("When is the kiln fired?").get_by_role("button", name="Source 1").click()
    expect(page.locator("#passage mark math")).to_have_count(1)
    marked = " ".join("".join(page.locator("#passage mark").all_text_contents()).split())
    assert marked.startswith("A")
    assert marked.endswith("hours on Mondays.")
    assert ("kiln" in marked, "Clay" in marked) == (True, False)
    expect(page.locator("#passage")).to_contain_text("Glaze comes last.")


def test_an_upload_a_cited_answer_and_a_removal(visit, newcomers):
    teacher, name = visit(newcomers), "<img src=x onerror=alert(1)> 50% #1?.md"
    page = teacher.page
    teacher.press("Documents")
    notes = b"# Lichens\n\nA lichen grows about $2$ millimetres a year. <script>alert(2)</script>"
    page.get_by_label("Add files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": notes})
    expect(page.locator("#uploads")).to_contain_text(f"{name}Added")
    page.keyboard.press("Escape")

    teacher.choose("docs")
    teacher.say("How does a lichen grow?").get_by_role("button", name="Source 1").click()
    expect(page.get_by_role("dialog")).to_contain_text("millimetres a year")
    page.keyboard.press("Escape")

    teacher.press("Documents")
    teacher.press(f"Remove {name}")
    expect(page.get_by_role("button", name=f"Restore {name}")).to_be_visible()
    page.keyboard.press("Escape")
    teacher.press("Retry")
    expect(teacher.reply).to_contain_text("I found nothing")
    expect(page.locator(".reply")).to_have_count(1)


def test_uploads_for_staff_a_namesake_and_an_earlier_version(visit, newcomers):
    teacher = visit(newcomers)
    page = teacher.page

    def upload(text, outcome):
        page.get_by_label("Add files").set_input_files(
            {"name": "moss.md", "mimeType": "text/plain", "buffer": text}
        )
        expect(page.locator("#uploads")).to_contain_text(outcome)

    teacher.press("Documents")
    page.get_by_label("Readers").select_option("staff")
    upload(b"Moss has no roots at all.", "Staff only: moss.md")
    upload(b"Peat builds up slowly in bogs.", "Added as: moss (2).md")
    upload(b"Moss has no roots at all, and no flowers.", "Replaced: moss.md")
    teacher.press("Bring back the earlier version of moss.md")
    expect(page.locator("#uploads")).to_contain_text("The earlier version is back")
    expect(page.locator("#documents")).to_contain_text("moss.md · default · 1 passage · read by staff")


@pytest.mark.parametrize(
    ("question", "mark"),
    [("How many papers by year?", "rect"), ("Show the trend in machine learning", "circle")],
)
def test_a_chart_has_a_mark_for_each_row_of_its_table_and_fits_a_phone(visit, newcomers, question, mark):
    teacher = visit(newcomers)
    teacher.choose("research")
    figure = teacher.say(question).locator("figure")
    expect(teacher.page.get_by_text("Fictional demo data")).to_be_visible()
    figure.get_by_text("Data as a table").click()
    assert figure.locator(mark).count() == figure.locator("tbody tr").count() > 2

    label, last_mark = figure.locator("text").first, figure.locator(mark).last
    wide, was_at = label.bounding_box(), last_mark.bounding_box()["x"]
    teacher.page.set_viewport_size({"width": 360, "height": 740})
    teacher.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    assert label.bounding_box()["height"] == pytest.approx(wide["height"], abs=1)
    assert last_mark.bounding_box()["x"] < 360 < was_at
    assert teacher.page.evaluate("[document.body, scroller].every((one) => one.scrollWidth <= 360)")


def test_retry_gets_a_new_reply_where_asking_again_gets_the_cached_one(visit, model, serve):
    client = serve(**model.env, GROUNDLING_REPLY_CACHE_SECONDS="90")
    teacher = visit(str(client.base_url))
    teacher.choose("explain")
    model.say("First.", "Second.", "Third.")
    teacher.say("Why does ice float?")
    teacher.press("New conversation")
    expect(teacher.say("Why does ice float?")).to_contain_text("Trace: cached")
    for reply in ("Second.", "Third."):
        teacher.press("Retry")
        expect(teacher.reply).to_contain_text(reply)


def test_the_routes_are_described_with_nested_fields_and_fit_a_phone(visit, newcomers):
    page = visit(newcomers, viewport={"width": 360, "height": 740}).page
    page.goto(f"{newcomers}/docs")
    page.get_by_role("link", name="POST /chat", exact=True).click()
    row = page.locator("section:target tr", has_text="messages[].role")
    expect(row).to_contain_text("Required. One of USER, ASSISTANT")
    expect(page.locator("tr", has_text="At most 100.")).to_contain_text("limit")
    assert page.evaluate("[document.scripts.length, document.body.scrollWidth]") == [0, 360]


def test_a_deep_link_is_a_link_once_it_has_a_site(visit, with_model):
    teacher = visit(with_model)
    for name, sites in [("research", []), ("portal", ["research.example.edu"])]:
        teacher.choose(name)
        links = teacher.say("Papers by year since 2018").locator(".links")
        expect(links).to_contain_text("Browse the directory")
        assert links.get_by_role("link").evaluate_all("(all) => all.map((one) => one.host)") == sites
    expect(teacher.page.locator("#assistants b").first).to_have_text("tutor")
    expect(teacher.page.locator("#assistants b").nth(1)).to_have_text("portal")


def test_damaged_storage_is_set_aside_and_two_tabs_share_a_conversation(visit, newcomers):
    teacher = visit(newcomers)
    teacher.say("Hello")
    damage = {"turns": [None], "exercise": {"title": "T"}, "view": 3}
    teacher.page.evaluate(
        "(text) => Object.keys(localStorage).forEach((key) => localStorage.setItem(key, text))",
        json.dumps(damage),
    )
    teacher.page.reload()
    expect(teacher.page.locator("#problem")).to_contain_text("damaged")
    expect(teacher.page.locator("#sheet")).to_contain_text("Differentiate")

    other = teacher.context.new_page()
    other.goto(newcomers)
    other.get_by_role("button", name="Can I have a hint?").click()
    expect(teacher.reply).to_contain_text("Which rule")
    teacher.say("Thanks")
    expect(other.locator(".reply")).to_have_count(2)


def test_a_cancellation_is_confirmed_after_a_reload(visit, newcomers, run, folder, tmp_path):
    def cancelled():
        run("shop", "export", tmp_path, env={"HOME": str(folder)})
        orders = json.loads((tmp_path / "orders.json").read_text())
        return {id for id, order in orders.items() if order["status"] == "cancelled"}

    customer, before = visit(newcomers), cancelled()
    customer.choose("support")
    question = customer.say("Please cancel the order with the kettle").inner_text()
    customer.page.reload()
    assert cancelled() == before
    customer.press("Yes")
    expect(customer.page.locator(".reply footer")).to_have_count(2)
    [order] = cancelled() - before
    assert order in question
    expect(customer.page.get_by_role("button", name=re.compile("Yes|Retry"))).to_have_count(0)


def test_text_streams_and_the_conversation_survives_a_reload_by_keyboard_alone(visit, with_model, model):
    teacher, seen = visit(with_model), threading.Event()
    page = teacher.page
    teacher.choose("explain")
    table = "\n\n| a | b |\n| - | - |\n| $|x|$ | `c` |"
    model.say(Stream([chunk("It **begins** so."), lambda: seen.wait(30), chunk(table, "stop"), "[DONE]"]))
    page.reload()
    expect(page.locator(".welcome")).to_be_visible()
    page.get_by_role("link", name="Skip").press("Enter")
    page.keyboard.type("It's $HOME `x`?\n")
    expect(teacher.reply.locator("strong")).to_have_text("begins")
    seen.set()
    expect(teacher.reply.locator("footer")).to_be_visible()

    page.reload()
    expect(teacher.reply.locator("td math, td code")).to_have_count(2)
    teacher.say("Go on").locator("summary").press("Enter")
    assert "It **begins** so." in model.replies[-1].text
    page.get_by_role("button", name="Copy as curl").press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    command = page.evaluate("navigator.clipboard.readText()")
    sent = model.replies[-1].text
    subprocess.run(["sh", "-c", command], env=bare_environment("/"), check=True, capture_output=True)
    assert [call.text for call in model.replies[-2:]] == [sent, sent]

    teacher.press("New conversation")
    page.reload()
    expect(page.locator(".welcome")).to_be_visible()


def test_hostile_markup_stays_text(visit, with_model, model):
    teacher = visit(with_model)
    teacher.choose("explain")
    model.say(HOSTILE)
    expect(teacher.say(HOSTILE)).to_contain_text("<script>alert(2)</script>")
    expect(teacher.page.locator(".said")).to_have_text(HOSTILE)
    expect(teacher.page.locator("#turns").locator("img, script, [href], [onerror]")).to_have_count(0)


def test_stopping_or_losing_the_connection_keeps_what_was_typed(visit, with_model, model):
    teacher, asked = visit(with_model), threading.Event()
    message = teacher.page.get_by_label("Message", exact=True)
    teacher.choose("explain")
    model.abandoned.clear()
    model.say(lambda _: asked.set() or HANG)
    teacher.type("A long question")
    assert asked.wait(30)
    teacher.press("Stop")
    expect(message).to_have_value("A long question")
    assert model.abandoned.wait(30)

    asked.clear()
    model.say(lambda _: asked.set() or HANG)
    teacher.press("Send")
    assert asked.wait(30)
    teacher.choose("agent")
    expect(teacher.page.locator("#problem")).to_have_text("The reply was stopped.")
    expect(message).to_have_value("A long question")

    teacher.context.set_offline(True)
    teacher.press("Send")
    expect(teacher.page.locator("#problem")).to_contain_text("connection to Groundling was lost")
    expect(message).to_have_value("A long question")


def test_it_asks_for_the_key_and_words_a_refusal(visit, serve):
    client = serve(AUTH_KEY="clé-1", GROUNDLING_RATE_LIMIT="1/hour")
    teacher = visit(str(client.base_url))
    for key in ("wrong", "clé-1"):
        teacher.page.locator("#key").fill(key)
        teacher.press("Continue")
        expect(teacher.page.locator("#key-problem")).to_contain_text("not accepted")
    expect(teacher.say("Hello")).to_contain_text("I help you")
    assert "401" in teacher.errors.pop()
    teacher.type("Once more")
    expect(teacher.page.locator("#problem")).to_contain_text("limit of 1 message per hour")
    expect(teacher.page.locator("#message")).to_have_value("Once more")
    assert "429" in teacher.errors.pop()
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
    assert {
        client.request(verb, f"/page/{name}").status_code
        for verb, name in [("GET", "setup"), ("POST", "render")]
    } == {401}
