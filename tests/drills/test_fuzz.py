import re
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.fuzzing import PARSERS
from tests.services.databases import KINDS
from tests.webapp.test_openapi import probe_with_schemathesis


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_survives_half_a_minute_of_fuzzing(name, tmp_path):
    options = ["-max_total_time=30", "-seed=1", "-timeout=5", "-len_control=0", f"-max_len={2 * len(PARSERS[name][1])}"]
    command = [sys.executable, "-m", "tests.drills.fuzzer", name, tmp_path, *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-1000:]
    print(name, re.search(r"Done \d+ runs", done.stderr)[0])


@pytest.mark.databases(*KINDS)
def test_the_api_survives_schemathesis(new_app, run, tmp_path):
    print(
        probe_with_schemathesis(new_app(rate_limits=0), run, tmp_path, 200).partition("Test cases:")[2].split("\n")[1]
    )
