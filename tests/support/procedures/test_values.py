from datetime import date, timedelta

import pytest

from groundling.support.procedures.choosing import Choice, Chooser
from groundling.support.procedures.dates import today
from groundling.support.procedures.format import Condition, Slot
from groundling.support.procedures.gates import decide
from groundling.support.procedures.templates import fill, render
from groundling.support.procedures.values import mentions


def slot(type, name="value", **more):
    return Slot.model_validate({"name": name, "type": type, "question": "Which?", **more})


def day(shift):
    return (today() + timedelta(shift)).isoformat()


ADDRESS, DAYS = slot("address"), slot("number", "days", min=1, max=14, whole=True)
COLOUR = slot("choice", options={"navy": ["dark blue"], "dark": None, "red": None})


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (ADDRESS, "please send it to 12 High Street, Leeds LS1 4AB, thanks", "12 High Street, Leeds LS1 4AB"),
        (ADDRESS, "It's 9 Elm Rd, Portland, OR 97205. Can you hurry?", "9 Elm Rd, Portland, OR 97205"),
        (ADDRESS, "from 1 Old Road, Ely to 2 New Road, Hull for my order", "2 New Road, Hull"),
        (ADDRESS, "use 3 Mill Lane, York, not 4 Mill Lane, York", "3 Mill Lane, York"),
        (ADDRESS, "New address: Flat 2, 14 St. John's Road, London", "Flat 2, 14 St. John's Road, London"),
        (ADDRESS, "Hauptstraße 5, 10115 Berlin", "Hauptstraße 5, 10115 Berlin"),
        (
            ADDRESS,
            "77 Isle at Sea Way, Apt 4, Mobile, AL 36602",
            "77 Isle at Sea Way, Apt 4, Mobile, AL 36602",
        ),
        (slot("email"), "write to jo.o'neil+x@mail.example.org.", "jo.o'neil+x@mail.example.org"),
        (slot("date"), "by Friday 14th of March, 2031", "2031-03-14"),
        (slot("date"), "March 4 2031", "2031-03-04"),
        (slot("date"), "25/3/31", "2031-03-25"),
        (slot("date"), "in 2 weeks", day(14)),
        (slot("date"), "not today, tomorrow", day(1)),
        (slot("date"), "the first of September 2031", "2031-09-01"),
        (slot("date"), "Sept 12, 2031", "2031-09-12"),
        (slot("time"), "from 3.30 pm", "15:30"),
        (slot("date"), "the twenty-third of June 2031", "2031-06-23"),
        (slot("date"), "in a fortnight", day(14)),
        (slot("date", min="today"), f"{today().day} {today():%B}", day(0)),
        (slot("time"), "12am", "00:00"),
        (slot("time"), "three pm", "15:00"),
        (slot("duration"), "ah, two and a half hours", "150"),
        (slot("duration"), "an hour and a half", "90"),
        (slot("duration"), "2 hours and fifteen minutes", "135"),
        (slot("duration"), "half an hour", "30"),
        (DAYS, "three more days", "3"),
        (slot("number"), "twenty five of them", "25"),
        (slot("number"), "One hundred and twenty", "120"),
        (slot("number"), "two and a half", "2.5"),
        (slot("number"), "zero, for the other one", "0"),
        (DAYS, "5 rather than 3", "5"),
        (slot("number"), "about £1,250.50", "1250.50"),
        (COLOUR, "dark blue please", "navy"),
        (COLOUR, "dark, not red", "dark"),
    ],
)
def test_only_the_value_is_taken(kind, text, value):
    assert [reading.value for reading in mentions(kind, text, asked=True)] == [value]


@pytest.mark.parametrize(
    ("kind", "text", "problem"),
    [
        (ADDRESS, "12 High Street", "whole address"),
        (slot("email"), "jo@example", "e-mail"),
        (slot("date"), "31 February 2031", "as a date"),
        (slot("date"), "April 31", "as a date"),
        (slot("date"), "45 March", "as a date"),
        (slot("date"), "2031-13-04", "as a date"),
        (slot("date"), "3/4/2031", "day from the month"),
        (slot("date", min="today"), "yesterday", f"before {day(0)}"),
        (slot("date"), "Monday 14 March 2031", "as a date"),
        (slot("time"), "3:30", "like 3pm"),
        (slot("time", max="18:00"), "7pm", "after 18:00"),
        (slot("duration", max=240), "5 hours", "4 hours at most"),
        (DAYS, "15", "14 at most"),
        (DAYS, "-2", "at least 1"),
        (DAYS, "2.5", "whole number"),
        (DAYS, "two weeks", "in days"),
    ],
)
def test_an_invalid_value_says_why(kind, text, problem):
    [reading] = mentions(kind, text, asked=True)
    assert reading.value is None
    assert problem in reading.problem


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (COLOUR, "no need for red"),
        (COLOUR, "it doesn't have to be navy"),
        (slot("date"), "any day but Friday"),
        (slot("date"), "Friday doesn't suit me"),
        (slot("email"), "sam@old.edu no longer works"),
    ],
)
def test_a_value_that_is_denied_is_not_taken(kind, text):
    assert mentions(kind, text, asked=True) == []


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        *((text, True) for text in ("one", "Just one, please", "make it one", "one copy", "for one week")),
        *((text, False) for text in ("the blue one", "for one of my essays", "one with a screen")),
        ("my essay one is late", False),
    ],
)
def test_one_is_a_number_only_where_it_counts(text, counts):
    slot = Slot(name="copies", type="number", question="How many?")
    assert [one.value for one in mentions(slot, text, asked=True)] == (["1"] if counts else [])


def test_a_date_that_must_be_ahead_is_the_next_such_day():
    past = today() - timedelta(40)
    [reading] = mentions(slot("date", min="today"), f"15 {past:%B}", asked=True)
    assert reading.value == date(past.year + 1, past.month, 15).isoformat()


ORDERS = [
    Choice("#W101", "Electric Kettle, Mug (cancelled)", "steel"),
    Choice("#W102", "Desk Lamp (return requested)", "black"),
    Choice("#W103", "Floor Lamp, Headphones (delivered)", "brass"),
    Choice("#W104", "Backpack (pending)", "green 20L"),
]


def chosen(text, **more):
    order = slot("record", "order_id", **{"from": "orders"})
    chooser = Chooser(order, ORDERS, title="cancel an order", **more)
    reading = chooser.by_id(text) or chooser.unknown_id(text) or chooser.by_description(text)
    return reading and (reading.value or reading.among or reading.problem)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cancel w102", "#W102"),
        ("order 103", "#W103"),
        ("not W101, W102", "#W102"),
        ("W102 instead of W101", "#W102"),
        ("W101, sorry, I mean W103", ("#W101", "#W103")),
        ("W101 or W102", ("#W101", "#W102")),
        ("cancel W999", "I can't find order W999."),
        ("my last order", "#W104"),
        ("my first order", "#W101"),
        ("the second to last one", "#W103"),
        ("the one with the kettles", "#W101"),
        ("the lamp", ("#W102", "#W103")),
        ("the black lamp", "#W102"),
        ("my latest lamp order", "#W103"),
        ("my pending order", "#W104"),
        ("the one with the piano", "I can't find any order like that."),
        ("the electric toothbrush", ("#W101",)),
        ("cancel my order", None),
        ("I want to return my order", None),
        ("has my order been delivered yet?", None),
        ("I placed an order last week, about 104 hours ago", None),
    ],
)
def test_choosing_a_record(text, expected):
    assert chosen(text) == expected


def test_choosing_from_a_list_or_against_the_current_one():
    assert chosen("2", asked=True, listed=["#W102", "#W103"]) == "#W103"
    assert chosen("the first", asked=True, listed=["#W102", "#W103"]) == "#W102"
    assert chosen("the other one with a lamp", current="#W102") == "#W103"
    assert chosen("no, the address is wrong", current="#W102") is None


@pytest.mark.parametrize(
    ("actual", "op", "value", "answer"),
    [
        ("Pending", "eq", "pending", True),
        ("007", "eq", "7", False),
        ("7.0", "eq", 7, True),
        (9, "lt", "10", True),
        (0, "exists", None, True),
        ([], "exists", None, False),
        (False, "neq", True, True),
        ("b", "in", ["a", "B"], True),
        ("c", "in", ["a", "B"], False),
        (day(-30), "lt", "today - 30 days", False),
        (day(-31) + "T23:00:00Z", "lt", "today - 30 days", True),
        (day(15), "gt", "{today} + 2 weeks", True),
        ("2031-03-04", "eq", date(2031, 3, 4), True),
        ("soon", "gt", "today", None),
        ("n/a", "neq", 5, None),
        (True, "gt", 0, None),
        (float("nan"), "neq", 5, None),
        (5, "neq", "{other.limit}", None),
        *((missing, op, "1", None) for missing in (None, "") for op in ("eq", "neq", "gt", "lt")),
        (None, "in", ["a"], None),
    ],
)
def test_gates(actual, op, value, answer):
    condition = Condition(field="step.field", op=op, value=value)
    assert decide(condition, {"step": {"field": actual}, "today": day(0)}) is answer


def test_templates_only_substitute():
    facts = {"name": "{secret} [a](b) <i>", "secret": "x", "order": {"items": ["a", "b"], "total": 2.5}}
    assert render("{name}", facts) == r"{secret} (a)(b) \<i>"
    assert render("{order.items} {{at}} {order.total}, {order.date}", facts) == "a, b {at} 2.5, not recorded"
    assert render("{name.__class__}", facts) == "not recorded"
    arguments = {"total": "{order.total}", "note": "of {name}", "date": "{order.date}"}
    assert fill(arguments, facts) == {"total": 2.5, "note": "of {secret} [a](b) <i>"}
