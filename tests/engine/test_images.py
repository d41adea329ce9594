import pytest

from tests.helpers import exercises as ex
from tests.helpers.model_server import REPLY, Raw, completion, error
from tests.helpers.requests import assistant, content, plain, user

PHOTO, FIGURE = "data:image/png;base64,iVBORw0KGgo=", "https://example.edu/beam.png"
UNSEEN = "There is a figure here that you cannot see"


def showing(*addresses):
    images = [{"type": "image_url", "image_url": {"url": address}} for address in addresses]
    return user([{"type": "text", "text": "Is my sketch sound?"}, *images])


def shown(call):
    parts = [
        part for one in call.body["messages"] if isinstance(one["content"], list) for part in one["content"]
    ]
    return [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]


def beam(address=FIGURE):
    part = ex.part(ex.box(45), content="Find the load.", solution="![](https://example.edu/solved.png)")
    return ex.exercise(part, content=f"![A beam]({address}){{ width=60% }}")


def test_the_model_gets_the_figures_and_the_photographs_but_not_the_solutions(chat, model):
    assert content(chat(beam() | {"messages": [showing(PHOTO)]})) == REPLY
    assert shown(model.replies[0]) == [FIGURE, PHOTO]
    assert "Is my sketch sound?" in str(model.replies[0].body)


def test_a_figure_that_cannot_be_passed_on_is_not_to_be_guessed_at(chat, model):
    chat(beam("beam.png"))
    assert UNSEEN in model.replies[0].text


def test_a_model_that_cannot_see_is_told_so_and_so_is_the_student(chat, model):
    model.say(error(400, "This model does not support image input"))
    assert "cannot see your image" in content(chat({"messages": [showing(PHOTO)]}))
    assert UNSEEN in model.replies[1].text


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("data:image/tiff;base64,AAAA", "not a PNG"),
        ("data:image/png;base64,@@@", "damaged"),
        ("http://example.edu/a.png", "not an https address"),
        ("file:///a.png", "not an https address"),
        ("large", "too large. Send one of under 3.75 MB"),
    ],
)
def test_an_image_that_cannot_be_used_gets_an_ordinary_reply(chat, model, address, cause):
    address = "data:image/png;base64," + "A" * 5_400_000 if address == "large" else address
    assert cause in content(chat({"messages": [showing(address)]}))
    assert UNSEEN in model.replies[0].text


def test_an_image_that_the_provider_refuses_ends_neither_the_turn_nor_the_conversation(chat, model):
    model.say(error(400, "Error while downloading the image", code="invalid_image_url"))
    response = chat({"messages": [showing(FIGURE), assistant("Hm."), user("And now?")]})
    assert content(response).startswith(REPLY)
    assert "could not use an image" in content(response)
    assert [shown(call) for call in model.replies] == [[FIGURE], []]
    assert chat.health()["status"] == "OK"


def test_a_file_just_under_the_stated_limit_is_sent(chat, model):
    address = "data:image/png;base64," + "AAAA" * (int(3.749 * 2**20) // 3)
    assert content(chat({"messages": [showing(address)]})) == REPLY


def test_too_many_images_are_named_as_the_cause(chat):
    addresses = [f"https://example.edu/{n}.png" for n in range(5)]
    assert "up to four" in content(chat({"messages": [showing(*addresses)]}))


def test_only_the_newest_images_are_sent(chat, model):
    addresses = [f"https://example.edu/{n}.png" for n in range(6)]
    chat({"messages": [one for address in addresses for one in (assistant("Hm."), showing(address))]})
    assert shown(model.replies[0]) == addresses[2:]


def test_a_message_with_too_many_images_keeps_its_first_pages(chat, model):
    pages = [f"https://example.edu/{n}.png" for n in range(6)]
    chat({"messages": [showing(*pages[:3]), assistant("Hm."), showing(*pages[3:])]})
    assert shown(model.replies[0]) == [pages[0], *pages[3:]]


def test_a_reply_that_was_cut_off_is_marked(chat, model):
    model.reply = Raw(completion("Divide it by the $\\frac{1", finish="length"))
    reply = content(chat(plain(configuration={"type": "explain", "llm": {"maxTokens": 9}})))
    assert reply == "Divide it by the…\n\n*The reply was cut off at its length limit. Ask me to go on.*"
