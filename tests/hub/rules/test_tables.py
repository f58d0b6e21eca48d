import operator

import pytest

from hub.rules.rows import Alert, Moment
from hub.rules.tables import Table

WRONG_WAYS = {
    "set": lambda table: operator.setitem(table, "b", Moment(2)),
    "del": lambda table: operator.delitem(table, "a"),
    "|=": lambda table: operator.ior(table, {"b": Moment(2)}),
    "update": lambda table: table.update(b=Moment(2)),
    "setdefault": lambda table: table.setdefault("b", Moment(2)),
    "pop": lambda table: table.pop("a"),
    "popitem": lambda table: table.popitem(),
    "clear": lambda table: table.clear(),
    "a row of another table": lambda table: table.put("b", Alert("help", "", 0)),
    "a key that is no text": lambda table: table.put(1, Moment(2)),
}


@pytest.mark.parametrize("way", WRONG_WAYS)
def test_a_write_that_a_restart_would_lose_does_not_run(way):
    table = Table("calls", Moment, [])
    table.put("a", Moment(1))
    with pytest.raises(TypeError, match="The table 'calls'"):
        WRONG_WAYS[way](table)
    assert table == {"a": Moment(1)}
