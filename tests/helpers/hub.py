"""The real search models, fetched once into the hub's cache."""

import os

import pytest

from groundling.models.availability import ModelUnavailable
from groundling.models.hub import model_folder
from groundling.settings import Settings

# Read now: each test runs without the GROUNDLING_ variables.
REQUIRED = os.environ.get("GROUNDLING_TEST_SERVICES") == "required"


def fetched(name):
    """The model's folder. Where it cannot be had the test is skipped, or in CI fails."""
    # The product gives the hub only a few seconds, and a first connection can take longer.
    for _ in range(3 if REQUIRED else 1):
        try:
            return str(model_folder(name, Settings.load({})))
        except ModelUnavailable as error:
            reason = f"needs the model {name}: {error} ({error.__context__!r})"
    return (pytest.fail if REQUIRED else pytest.skip)(reason)
