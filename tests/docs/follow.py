"""Type a page's commands, as a reader would: python -m tests.docs.follow PAGE, in an empty folder.

It is meant for a network namespace of its own, where the usual ports are free and nothing can get out.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.docs.pages import blocks
from tests.hubs import Api
from tests.parts import ROOT, until

HUBS = re.compile(r"(pfahler (hub|demo|open)|dev demo)\b")
# These run until they are stopped. Each is up once it has printed that.
LISTENERS = {"pfahler-node run": "light ", "mosquitto_sub": "/state "}
# CI has run these before the tests begin.
RUN_BY_CI = ("./dev test", "./dev lint", "pip install")


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


@contextmanager
def in_background(command, is_up):
    with tempfile.NamedTemporaryFile("r") as output:
        process = subprocess.Popen(
            ["bash", "-c", command], stdout=output, stderr=output, start_new_session=True
        )
        printed = Path(output.name).read_text
        try:
            until(lambda: process.poll() is not None or is_up(printed()), command, 90)
            assert process.poll() is None, f"{command}\n{printed()}"
            yield
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGINT)
            process.wait(30)
        assert "Traceback" not in printed(), printed()


def follow(page):
    with ExitStack() as listeners, ExitStack() as hub:
        for command in commands(page):
            if any(part in command for part in RUN_BY_CI):
                continue
            command = command.replace("./dev", str(ROOT / "dev"))
            if HUBS.search(command):
                hub.close()
                port = re.search(r"--port (\d+)", command)
                pages = Api(f"http://127.0.0.1:{port[1] if port else 8080}")
                hub.enter_context(in_background(command, lambda _, pages=pages: pages.is_healthy()))
            elif sign := next((sign for name, sign in LISTENERS.items() if name in command), None):
                listeners.enter_context(in_background(command, lambda printed, sign=sign: sign in printed))
            else:
                subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True)
        for program in blocks(page, "python") if page == "http.md" else ():
            subprocess.run([sys.executable, "-c", program], check=True)


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    follow(sys.argv[1])
