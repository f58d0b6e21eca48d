import os
import signal

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings
from jinja2 import MemcachedBytecodeCache

from tests.mosquitto import Mosquitto

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# No test asks the real machine to stay awake.
os.environ["WAKEPY_FAKE_SUCCESS"] = "yes"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Compiled(dict):
    set = dict.__setitem__


# Each test makes an app of its own, and would otherwise compile every template again.
Flask.jinja_options = {"bytecode_cache": MemcachedBytecodeCache(Compiled())}


@pytest.fixture
def mosquitto():
    with Mosquitto() as broker:
        yield broker


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skips: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))
