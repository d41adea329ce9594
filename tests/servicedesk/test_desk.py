"""The service desk in `campus`, with no model."""

import re
from datetime import date, timedelta
from pathlib import Path

import pytest

import groundling.servicedesk
from groundling.documents.demo import load as documents
from groundling.research.demo import load as university
from groundling.servicedesk.desk import Store
from tests.support.conftest import Caller

pytestmark = pytest.mark.slow
TOMORROW = str(date.today() + timedelta(1))


@pytest.fixture
def campus(start):
    return start(GROUNDLING_ASSISTANT="campus")


def test_it_uses_only_the_public_names():
    for file in Path(groundling.servicedesk.__file__).parent.glob("*.py"):
        inner = set(re.findall(r"(?:from|import) groundling\.(\w+)", file.read_text()))
        assert inner <= {"servicedesk", "features"}, file


def test_a_room_is_booked_as_corrected_and_only_once(campus):
    alice, bob = Caller(campus), Caller(campus, "bob")
    assert bob("Book Ada tomorrow at 5pm for 1 hour") == "needs_confirmation"
    assert alice("Book Ada tomorrow at 3pm for 2 hours", "make it 3 hours", "yes") == "resolved"
    assert bob("yes") == "ineligible"
    assert bob("cancel my room booking") == "ineligible"
    alice("If the Curie room is free on Monday, cancel my Ada booking", "yes", "yes", "never mind")
    records = alice.resources.get(Store).records
    [booking] = records.get("desk_days", TOMORROW)["bookings"]
    assert (booking["student"], booking["start"], booking["end"]) == ("alice", "15:00", "18:00")
    assert alice("cancel my Ada booking", "yes") == "resolved"
    assert records.get("desk_days", TOMORROW)["bookings"] == []

    assert alice("book Curie for me and 3 friends", "any day but Friday") == "needs_input"
    assert "which day" in alice.reply
    assert alice("tomorrow", "10am", "90 minutes", "for twenty five people") == "ineligible"
    assert "25 people" in alice.reply


def test_transcripts_and_extensions(campus):
    alice, carol = Caller(campus), Caller(campus, "carol")
    alice("I need a transcript, it doesn't have to be official", "unofficial", "no need for express")
    alice("standard", "my old address sam@old.edu no longer works", "al@example.org", "yes")
    [order] = alice.resources.get(Store).records.find("desk_transcripts")
    assert (order["kind"], order["speed"], order["email"]) == ("unofficial", "standard", "al@example.org")
    assert carol("Can I get an official transcript?") == "ineligible"
    assert alice("Can I have 3 more days for my essay because my laptop was stolen", "yes") == "resolved"
    assert str(date.today() + timedelta(9)) in alice.reply
    assert alice("I need an extension for my essay") == "ineligible"
    assert Caller(campus, "nobody")("I need an extension") == "ineligible"


def test_each_question_reaches_the_skill_that_can_answer_it(campus):
    documents.load(campus.service.settings, if_empty=False)
    university.load(campus.service.settings, if_empty=False)
    alice = Caller(campus)
    assert alice("Is a formula sheet available?") is None
    assert "Kettle" not in alice.reply
    assert alice("How do I contact Professor Tsao?") is None
    assert "mtsao@example.org" in alice.reply
    assert alice("Is the Curie room free tomorrow?") == "resolved"
    assert "free all day" in alice.reply


@pytest.mark.parametrize("period", ["from 2pm to 4pm", "2-4pm", "14:00 until 16:00"])
def test_a_period_gives_the_start_and_the_length(campus, period):
    alice = Caller(campus)
    assert alice(f"book Ada tomorrow {period}") == "needs_confirmation"
    assert "from 14:00 to 16:00" in alice.reply
    alice("yes", "show my room bookings", "cancel it")
    assert "Shall I cancel booking" in alice.reply


@pytest.mark.parametrize("period", ["11-1pm", "2-4pm for 3 hours"])
def test_a_period_that_is_in_doubt_is_asked_for_again(campus, period):
    alice = Caller(campus)
    alice(f"book Ada tomorrow {period}")
    assert "From what time?" in alice.reply


def test_a_correction_is_not_taken_for_another_request(campus):
    alice = Caller(campus)
    alice("book Ada tomorrow at 2pm for 1 hour", "change it from 2pm to 4pm")
    assert (alice.metadata["intent"], alice.pending) == ("book_study_room", None)


def test_a_bare_hour_is_no_number_of_people(campus):
    alice = Caller(campus)
    alice("book Ada tomorrow at 2 for 1 hour")
    assert "couldn't take all of" in alice.reply
    assert (alice("2pm"), "group" in alice.reply) == ("needs_confirmation", False)


def test_a_no_before_a_new_value_corrects_it(campus):
    alice = Caller(campus)
    assert alice("book Ada tomorrow at 2pm for 1 hour", "no, 4pm") == "needs_confirmation"
    assert "from 16:00" in alice.reply


@pytest.mark.parametrize("choice", ["2", "the optics one", "optics one please", "the one for optics"])
def test_the_choice_of_a_record_is_no_other_value(campus, choice):
    alice = Caller(campus)
    alice("I need an extension", choice)
    assert "How many more days?" in alice.reply


@pytest.mark.parametrize(
    "turns",
    [
        ["book Ada tomorrow at 2pm for 1 hour", "another 30 minutes please"],
        ["book Ada tomorrow at 2pm for 1 hour", "make it 3"],
    ],
)
def test_a_figure_that_may_mean_something_else_is_not_proposed(campus, turns):
    assert Caller(campus)(*turns) == "needs_input"


def test_a_stop_shows_what_was_understood_and_invents_no_reason(campus):
    alice = Caller(campus)
    alice("I need a room tomorrow at 11am for an hour, any room except Turing")
    assert f"day: {TOMORROW}; start time: 11:00; length: 1 hour" in alice.reply
    alice(
        "never mind", "I need an extension for the optics lab report, not the essay. Four days should do it"
    )
    assert "reason:" not in alice.reply
    assert alice.pending is None
