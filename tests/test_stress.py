"""The last trials of `make stress`, small and seeded. Only the bench judges their times."""

import random

import pytest

from bench.stress import documents, generated, limits
from bench.stress.processes import CAP_MB, ONE_PROCESS, serving, with_demo
from bench.stress.traffic import scripted_model
from tests.helpers.shim import Shim

SEED = 1


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("stress"), random.Random(SEED)
    with (
        scripted_model(SEED) as model,
        serving(folder, with_demo(folder, model.reviewing), *ONE_PROCESS) as server,
    ):
        model.reply = lambda call: generated.erratic(rng, call)
        yield server


@pytest.mark.slow
def test_generated_requests_are_answered_or_refused(server):
    assert [figure for figure in generated.try_requests(server, 150, SEED) if not figure.holds] == []


@pytest.mark.slow
def test_raw_bytes_leave_the_worker_answering():
    with Shim(buffering=0) as shim:
        assert generated.raw_frames(shim, random.Random(SEED), 100) == []


@pytest.mark.slow
def test_input_is_taken_at_each_limit_and_refused_past_it(server):
    trial, rng = limits.Trial(server), random.Random(SEED)
    for case in [*limits.refusable(), *rng.sample(list(limits.awkward(rng)), 5), *documents.cases(0.005)]:
        trial.at_the_limit(case)
    for case in [*limits.refusable(), *documents.cases()]:
        trial.past_the_limit(case)
    assert trial.faults + server.crashes() == []
    assert 0 < server.process.peak_mb < CAP_MB
