"""A folder that stands for a Pi's root, for the installers' --root."""

import os
import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

from tests.parts import need

BOOT_SETTINGS = "dtparam=audio=on\n#dtparam=spi=on\n\n[cm4]\notg_mode=1"


class Pi:
    """It has no internet. What a bundle's lists ask pip for is lent to it from the tests' environment."""

    def __init__(self, folder):
        for program in "systemctl", "systemd-sysusers", "dpkg-query":
            need(program)
        self.root = folder / "root"
        self.lent = folder / "lent"
        self.lent.mkdir()
        self.write("boot/firmware/config.txt", BOOT_SETTINGS)
        self.write("etc/passwd", "root:x:0:0::/root:/bin/sh\n")
        self.write("etc/group", "root:x:0:\nspi:x:989:\ngpio:x:993:\n")
        self.write("etc/shadow", "root:*:::::::\n")
        self.write("etc/gshadow", "root:*::\nspi:!::\ngpio:!::\n")
        self.write("var/lib/dpkg/status", "")
        self.environment = {
            "PATH": f"{Path(sys.executable).resolve().parent}:{os.defpath}:/usr/sbin",
            "HOME": str(folder),
            "PYTHONPATH": str(self.lent),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
            "PIP_NO_COMPILE": "0",
        }

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def read(self, name):
        return (self.root / name).read_text()

    def has_packages(self, *names):
        entry = "Package: {}\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n\n"
        self.write("var/lib/dpkg/status", "".join(entry.format(name) for name in names))

    def tries(self, bundle, *flags):
        for line in (bundle / "requirements.txt").read_text().splitlines():
            self._lend(Requirement(line).name)
        if (bundle / "reader.txt").exists():
            self._lend(Requirement((bundle / "reader.txt").read_text().strip()).name, alone=True)
        return self.run("sh", bundle / "install.sh", "--root", self.root, *flags)

    def installs(self, bundle, *flags):
        result = self.tries(bundle, *flags)
        assert result.returncode == 0, result.stdout
        self._said = result.stdout
        return result.stdout

    def owner_of(self, path):
        """USER:GROUP. An ordinary user cannot give a file away, so then it is what root would have run."""
        if os.geteuid() == 0:
            return f"{path.stat().st_uid}:{path.stat().st_gid}"
        [ids] = re.findall(rf"chown -R -h (\S+) {re.escape(str(path))}$", self._said, re.MULTILINE)
        return ids

    def run(self, *command):
        return subprocess.run(command, timeout=250, **self._as_on_the_pi())

    def start(self, *command, **environment):
        return subprocess.Popen(command, **self._as_on_the_pi(**environment))

    def verifies(self, unit):
        """What systemd has against a unit, with its paths in this root."""
        text = self.read(f"etc/systemd/system/{unit}")
        self.write(f"run/{unit}", re.sub(r"(?<==)/(opt|etc)/", rf"{self.root}/\1/", text))
        result = self.run(need("systemd-analyze"), "verify", "--man=no", self.root / "run" / unit)
        return result.returncode, [line for line in result.stdout.splitlines() if "pfahler" in line]

    def _as_on_the_pi(self, **environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return {"cwd": self.root, "env": self.environment | environment, "text": True, **pipes}

    def _lend(self, name, alone=False):
        package = distribution(name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (self.lent / top).exists():
                (self.lent / top).symlink_to(package.locate_file(top))
        for needed in map(Requirement, () if alone else package.requires or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": ""}):
                self._lend(needed.name)
