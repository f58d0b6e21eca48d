import subprocess

import pytest

from tests.hub.app.provision.organiser import Organiser
from tests.parts import need


@pytest.fixture
def organiser(tmp_path):
    return Organiser(tmp_path)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Two authorities, and a certificate for 127.0.0.1 that the first has signed."""
    folder = tmp_path_factory.mktemp("certificates")

    def make(name, *more):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = [
            need("openssl"),
            "req",
            "-x509",
            *key,
            "-subj",
            f"/CN={name}",
            "-out",
            f"{name}.pem",
            *more,
        ]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    for authority in "ours", "theirs":
        make(authority, "-addext", "keyUsage=critical,keyCertSign")
    make(
        "broker",
        *("-CA", "ours.pem", "-CAkey", "ours.key"),
        *("-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"),
    )
    return folder
