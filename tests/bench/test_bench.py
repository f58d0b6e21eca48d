import subprocess
import sys

from tests.parts import ROOT, need


def test_the_benchmarks_that_need_no_download_still_run():
    need("mosquitto")
    command = [
        sys.executable,
        "-m",
        "tests.bench",
        "--share=0.01",
        "crowd",
        "growth",
        "reader",
        "rehearsal",
        "soak",
    ]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 0, result.stderr
    # Whether a target is met is for a quiet machine to say.
    assert result.stdout.count("| met |") + result.stdout.count("**missed**") == 12
