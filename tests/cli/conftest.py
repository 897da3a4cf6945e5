import os
import subprocess

import pytest

from tests.support import PATIENCE_SECONDS, VILOD


@pytest.fixture
def vilod(tmp_path):
    """Runs the command in the test's folder. Keywords are environment variables."""

    def run(*arguments, **variables):
        return subprocess.run(
            [*VILOD, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    return run
