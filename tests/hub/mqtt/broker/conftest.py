import pytest

from hub.mqtt.broker import own_broker
from hub.storage.secret_store import SecretStore
from props.protocol import Topics
from tests.parts import need


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "Ana's night #2"
    folder.mkdir(mode=0o700)
    return folder


@pytest.fixture
def no_mosquitto(monkeypatch):
    monkeypatch.setattr("hub.mqtt.broker.programs.find_mosquitto", lambda: None)


@pytest.fixture(params=["Mosquitto", "amqtt"])
def program(request):
    if request.param == "amqtt":
        request.getfixturevalue("no_mosquitto")
    else:
        need("mosquitto")
    return request.param


@pytest.fixture
def make_broker(data):
    def make(host="127.0.0.1", port=0, prefix="pfahler"):
        return own_broker(data, host, port, Topics(prefix), SecretStore(data), ["door-101", "wand"])

    return make
