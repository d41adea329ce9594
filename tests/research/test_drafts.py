"""The check of a draft's figures and names, on real results."""

import asyncio
from pathlib import Path

import pytest

from groundling.files import read_yaml
from groundling.research.drafts.figures import Figures
from groundling.research.links import Links
from groundling.research.options import ResearchOptions
from groundling.research.tools import Queries

CASES = read_yaml(Path(__file__).with_name("drafts.yaml"))["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["tool"])
def test_true_drafts_pass_and_false_ones_do_not(directory, case):
    queries = Queries(directory, Links(ResearchOptions()), lambda _: 1, dict)
    result = asyncio.run(queries.run(case["tool"], case["arguments"]))
    check = Figures([result.data], [result.text], [], directory)
    assert {draft: check(draft) for draft in case.get("sent", ()) if check(draft)} == {}
    assert [draft for draft in case.get("stopped", ()) if not check(draft)] == []
