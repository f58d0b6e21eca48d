"""Both of our nodes pass the conformance suite, and a node that breaks a rule does not."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from nodes.cli import main
from tests.firmware.micro.interpreter import need_micropython
from tests.nodes.process import PFAHLER_NODE
from tests.parts import until

pytestmark = pytest.mark.slow


def conform(broker, tmp_path, program, *flags):
    node = ["--id", "door-101", "--broker", broker.url]
    command = [*program, "run", "--virtual", *node, "--data", str(tmp_path), *flags]
    return CliRunner().invoke(main, ["conform", *node, "--patience", "30", "--", *command])


@pytest.mark.parametrize("flags", [[], ["--micro"]], ids=["pi", "micro"])
def test_our_nodes_keep_to_the_protocol(broker, tmp_path, flags):
    need_micropython()
    result = conform(broker, tmp_path, PFAHLER_NODE, *flags)
    assert (result.exit_code, result.output.count("ok    ")) == (0, 9), result.output


@pytest.mark.parametrize(
    ("sabotage", "finding"),
    [
        ("nodes.link.QOS = 0", "QoS 1"),
        ("nodes.standing.NOT_IN_PLAY = ()", 'Under "paused" it showed "yes"'),
    ],
)
def test_a_node_that_breaks_a_rule_is_told_which(broker, tmp_path, sabotage, finding):
    program = [sys.executable, "-c", f"import nodes.cli; {sabotage}; nodes.cli.main()"]
    result = conform(broker, tmp_path, program)
    assert (result.exit_code, finding in result.output) == (1, True), result.output


def test_the_suite_keeps_off_a_broker_where_a_hub_is_running(broker, played_hub, tmp_path):
    played_hub.beat()
    with ThreadPoolExecutor() as threads:
        trying = threads.submit(conform, broker, tmp_path, PFAHLER_NODE)
        until(lambda: played_hub.beat() or trying.done())
    assert (trying.result().exit_code, "A hub is running" in trying.result().output) == (2, True)
