"""Tests against real services, with the owner's own settings. Only `make test-live` runs them."""

import os
from pathlib import Path

import pytest
from dotenv import dotenv_values

OWNERS_ENVIRONMENT = dict(os.environ)


@pytest.fixture
def use(monkeypatch):
    """Puts back the owner's settings that start so, which all other tests are kept from."""

    def use(*prefixes):
        saved = dotenv_values(Path(__file__).parents[2] / ".env", encoding="utf-8-sig")
        for name, value in (saved | OWNERS_ENVIRONMENT).items():
            if value and name.startswith((*prefixes, "DRAFTGATE_TEST_", "NO_PROXY")):
                monkeypatch.setenv(name, value)

    return use
