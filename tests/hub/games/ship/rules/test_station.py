from props.signals import flash_show
from tests.hub.mqtt.wire import Wire
from tests.hubs import SHIP


def test_the_verdict_that_a_station_gets_spells_out_health_and_waiting_mail(tmp_path):
    with Wire(SHIP, tmp_path) as wire:
        wire.do("badge", player="ada", on=True)
        wire.do("send", player="ada", to="bo", text="Tea?")
        wire.report("central", uid="B0000002")
        [verdict] = wire.published("central", "verdict")
        assert (verdict["code"], verdict["flash"]) == ("online", "yes")
        assert verdict["show"] == flash_show("unhurt-mail")
