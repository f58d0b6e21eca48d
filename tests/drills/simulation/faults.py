"""What breaks. Each is given the world, and rolls its dice."""


def _any_machine(world):
    return world.dice.choice([world.hub, world.hub, *world.nodes])


def _any_disk(world):
    return world.dice.choice([world.hub.disk, world.hub.disk, *world.hub.disks, _any_node(world).disk])


def _any_node(world):
    return world.dice.choice(world.nodes)


def power_cut_in_a_sync_of_the_hub(world):
    world.hub.fails_at_sync = world.hub.syncs + world.dice.randint(1, 4)
    world.tap(_any_node(world))


def power_cut_while_the_hub_recovers(world):
    world.hub.lose_power()
    world.hub.fails_at_sync = world.hub.syncs + world.dice.randint(1, 4)
    world.play_on(4.5)


def power_cut_at_a_node_that_has_sent_a_tap_and_not_synced_it(world):
    node = _any_node(world)
    node.fails_once_sent = True
    world.tap(node)


def power_cut_in_a_sync_of_a_node(world):
    node = _any_node(world)
    node.fails_at_sync = node.syncs + world.dice.randint(1, 3)
    world.tap(node)


def power_cut_everywhere(world):
    for machine in (world.hub, *world.nodes):
        machine.lose_power()


def power_cut_at_a_node_with_a_stalled_card_and_no_hub(world):
    node = _any_node(world)
    node.stalled_until = world.now + 2
    node.link.cut(2)
    world.tap(node)
    world.play_on(1.5)
    node.lose_power()


def killed_program(world):
    _any_machine(world).kill(world.dice.uniform(0.2, 4))


def full_disk(world):
    _any_disk(world).full_until = world.now + world.dice.uniform(0.2, 5)


def input_and_output_errors(world):
    _any_disk(world).failing_until = world.now + world.dice.uniform(0.2, 5)


def lost_messages(world):
    _any_machine(world).link.cut(world.dice.uniform(0.1, 8))


def delayed_messages(world):
    _any_machine(world).link.delay_s = world.dice.uniform(0.2, 3)


def repeated_messages(world):
    _any_machine(world).link.repeats = 0.5


def restarted_broker(world):
    for link in world.broker.links:
        link.cut(world.dice.uniform(0.5, 3))
    world.broker.retained.clear()


def jump_of_a_kernels_clock(world):
    _any_machine(world).jump(world.dice.choice([1, 30, 3600]))


def jump_of_the_wall_clock(world):
    world.wall_clock += world.dice.choice([-3600, -30, 30, 3600])


FAULTS = [fault for name, fault in globals().items() if not name.startswith("_")]
