from collections import Counter

from hub.mqtt.state_repeater import ROUND_S, StateRepeater
from tests.hub.mqtt.wire import Wire
from tests.hubs import SMALL


def test_each_node_is_sent_its_state_once_in_a_round_in_turn_and_none_is_retained(tmp_path):
    with Wire(SMALL, tmp_path) as hub:
        repeater, sent, nodes = StateRepeater(hub.referee, hub.gateway), [], hub.referee.setup.nodes
        hub.gateway.link.publish = lambda topic, _, retain=False: sent.append((topic, retain))
        repeater.work()
        states = Counter()
        for _ in nodes:
            sent.clear()
            hub.wait(ROUND_S / len(nodes) + 0.001)
            repeater.work()
            hub.gateway.work()
            (state,) = [message for message in sent if message[0].endswith("/state")]
            states[state] += 1
        assert states == {(f"pfahler/nodes/{node}/state", False): 1 for node in nodes}


def test_the_hubs_status_asks_for_patience_only_on_a_cluster(tmp_path):
    with Wire(SMALL, tmp_path) as hub:
        StateRepeater(hub.referee, hub.gateway)
        hub.wait(ROUND_S)
        hub.gateway.work()
        statuses = [payload for topic, payload in hub.sent if topic == "pfahler/hub/status"]
        assert [status.get("patience_s") for status in statuses] == [None, 45]
