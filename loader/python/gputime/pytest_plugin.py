"""Makes a failed check in a watched kernel fail the running test. pytest finds it by itself."""

from collections.abc import Iterator
from typing import Any

import pytest

from . import CheckError, Error, check


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(call: Any) -> Iterator[None]:
    """Runs after each test's set-up, body and tear-down, and before `xfail` looks at them."""
    __tracebackhide__ = True
    own = call.excinfo and call.excinfo.value
    try:
        check()
    except (CheckError, Error) as error:
        # What else the test raised most likely followed from the check, and is shown beside it.
        # A lost device stays lost, so it fails only bodies that would otherwise pass.
        if isinstance(error, CheckError) or (not own and call.when == "call"):
            if own:
                error.__cause__, error.__context__, error.__suppress_context__ = None, own, False
            call.excinfo = pytest.ExceptionInfo.from_current()
    yield
