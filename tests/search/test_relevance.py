"""What is kept and what is dropped, with each real embedding model and with none."""

from contextlib import closing

import pytest

from groundling.readers import from_text
from groundling.search.library import Library
from groundling.search.relevance import eased, subject_of
from groundling.settings import Settings

NOTES = {
    "Fourier transform": "The Fourier transform writes a signal as an integral over frequencies.",
    "Eigenvalues": "The eigenvalues of a symmetric matrix are real, and its eigenvectors are orthogonal.",
    "Bayes' theorem": "The posterior probability is proportional to the prior times the likelihood.",
    "Damping": "A damper takes energy out of a spring, so that the oscillation decays over time.",
    "Gauss's theorem": "The flux through a closed surface equals the integral of the divergence inside it.",
    "Coursework": "Late work follows POL-358. Programs are written in C++ and handed in through Zarquon.",
    "Constants": "The letter c stands for the speed of light in a vacuum.",
}


@pytest.fixture(scope="module", params=["minilm", "granite", "keyword only"])
def library(request, tmp_path_factory):
    model = {} if request.param == "keyword only" else request.getfixturevalue(request.param)
    env = {"GROUNDLING_DATA": str(tmp_path_factory.mktemp("data")), "GROUNDLING_EMBEDDING_MODEL": "none"}
    with closing(Library(Settings.load(env | model))) as library:
        library.add(from_text(title, title, text) for title, text in NOTES.items())
        yield library


@pytest.mark.parametrize(
    ("query", "source"),
    [
        ("Hi, I'm stuck. Could you please explain what the Fourier transform does?", "Fourier transform"),
        ("Are the eigenvectors of symmetric matrices orthogonal?", "Eigenvalues"),
        ("Why does the oscillation of a spring with a damper die away?", "Damping"),
        ("POL-358", "Coursework"),
        ("C++", "Coursework"),
        ("zarquon", "Coursework"),
        ("vacuum", "Constants"),
    ],
)
def test_a_question_that_the_notes_answer_finds_that_passage_alone(library, query, source):
    assert [hit.source for hit in library.search(query).hits] == [source]


@pytest.mark.parametrize(
    "query",
    ["What is the Laplace transform?", "State the central limit theorem", "POL-999", "Who won the cup?", "?"],
)
def test_near_misses_and_other_subjects_find_nothing(library, query):
    assert library.search(query).hits == []


def test_one_document_is_enough(library, tmp_path):
    env = {"GROUNDLING_DATA": str(tmp_path), "GROUNDLING_EMBEDDING_MODEL": "none"}
    with closing(Library(Settings.load(env))) as alone:
        alone.embedders = library.embedders
        alone.add([from_text("only", "Damping", NOTES["Damping"])])
        assert [hit.source for hit in alone.search("Why does the oscillation decay?").hits] == ["only"]
        assert alone.search("What is the price of a train ticket in spring?").hits == []


def test_a_small_index_asks_less_of_a_question_in_other_words(library, tmp_path):
    env = {"GROUNDLING_DATA": str(tmp_path), "GROUNDLING_EMBEDDING_MODEL": "none"}
    with closing(Library(Settings.load(env))) as alone:
        alone.embedders = library.embedders
        alone.add([from_text("only", "Course", "Office hours are in room 412. Calculators are allowed.")])
        found = alone.search("Which room is the professor's office?")
        assert (len(found.hits), found.threshold) == (1, 0.345)
        assert alone.search("How do I install Microsoft Word?").hits == []
    assert [eased(0.46, size) for size in (0, 10, 20, 5000)] == [0.345, 0.433, 0.46, 0.46]


def test_a_subject_is_not_taken_for_the_verb_that_shares_its_stem():
    assert subject_of(["calculating", "determinants", "matrix"]) == ["determinants", "matrix"]
