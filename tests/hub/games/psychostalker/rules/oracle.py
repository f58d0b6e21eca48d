"""Retrievability as the rule book words it, with no thought for speed."""


def can_be_had(setup, spots):
    makes = {prop: listed.make for prop, listed in setup.props.items()}
    keys = [prop for prop, listed in setup.props.items() if listed.kind == "key"]
    locks = {spots[prop].on: prop for prop, listed in setup.props.items() if listed.kind == "lock"}
    keyed = {spots[key].on for key in keys}
    reached, known = {setup.start}, set()

    def had(prop):
        spot = spots[prop]
        return spot.holder or spot.at in reached or (spot.on and setup.doors[spot.on].from_ in reached)

    while reached != known:
        known = set(reached)
        for place_id, place in setup.places.items():
            for joined in place.joins:
                if known & {place_id, joined}:
                    reached |= {place_id, joined}
        for door_id, door in setup.doors.items():
            locked = door_id in locks and door_id not in keyed
            opens = not locked or any(makes[key] == makes[locks[door_id]] and had(key) for key in keys)
            if door.to in known:
                reached.add(door.from_)
            if door.from_ in known and opens:
                reached.add(door.to)
            if not setup.extended:
                reached = {place for place in reached if not setup.is_outside(place)}
    ignored = ("sign",) if setup.extended else ("sign", "artifact")
    return {prop for prop, listed in setup.props.items() if listed.kind not in ignored and had(prop)}
