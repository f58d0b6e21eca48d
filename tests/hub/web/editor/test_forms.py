import re
from collections.abc import Mapping
from typing import Annotated, Literal

import pytest
from pydantic import Field

from hub.games import installed
from hub.web.editor import forms
from hub.web.editor.pages import path_of
from hub.web.editor.schema import field_at
from props.gamefile.fields import Id, NodeId, Table, Text
from tests.hub.app.library.libraries import desk_library
from tests.hubs import SHIP, SMALL
from tests.parts import until
from tests.plugins import EXAMPLE, on_the_path, register

WITH_SAMPLES = [rules for rules, spec in installed().items() if spec.sample]


def leaves(controls):
    for control in controls:
        yield from leaves(control.inner) if control.kind in ("table", "list", "mapping") else [control]


def all_controls(draft):
    yield from leaves(forms.controls(draft, (), draft.shape))
    for section in draft.sections:
        for thing_id in draft.things(section):
            yield from leaves(forms.thing_form(draft, section, thing_id)[0])


@pytest.mark.parametrize("rules", WITH_SAMPLES)
def test_every_page_of_every_sample_opens_and_no_key_has_to_be_typed_as_toml(organiser, rules):
    game = organiser.sample(rules)
    for page in path_of(game.draft, organiser.site.steps.of(game.draft)):
        things = [
            f"?thing={section}/{it}"
            for section in page.view.covers
            for it in list(game.draft.things(section))[:1]
        ]
        for query in ["", *things]:
            ids = re.findall(r' id="([^"]+)"', game.page(page.view.name + query))
            assert len(ids) == len(set(ids))
    assert [control.keys for control in all_controls(game.draft) if control.kind == "toml"] == []


@pytest.mark.parametrize("rules", WITH_SAMPLES)
def test_a_form_that_is_sent_back_as_it_is_shown_means_what_the_file_meant(organiser, rules):
    game = organiser.sample(rules)
    before, tried = game.draft.game.model_dump(), set()
    for control in all_controls(game.draft):
        chosen = [option.value for option in control.options if option.is_chosen]
        value = {"ticks": chosen, "choice": "".join(chosen)}.get(control.kind, control.value)
        if value and (name := game.draft.key_name(control.keys)) not in tried:
            tried.add(name)
            game.do("set", keys=list(control.keys), value=value)
    assert len(tried) > 10
    assert game.draft.game.model_dump() == before


def test_a_strangers_model_gets_forms():
    class Tap(Table):
        kind: Literal["tap"]
        at: NodeId

    class Wait(Table):
        kind: Literal["wait"]
        seconds: Annotated[int, Field(ge=1, le=9)] = 3

    class Quest(Table):
        story: Text | None = Field(None, title="The story")
        steps: tuple[Annotated[Tap | Wait, Field(discriminator="kind")], ...] = ()
        spot: tuple[int, int] = (0, 0)

    class Model(Table):
        quests: Mapping[Id, Quest] = {}

    def at(*keys):
        return field_at(
            Model, {"quests": {"a": {"steps": [{"kind": "tap"}, {"kind": "wait"}]}}}, ("quests", "a", *keys)
        )

    assert (at("story").shape.kind, at("story").title, at("spot").shape.kind) == (
        "paragraph",
        "The story",
        "toml",
    )
    assert at("steps", 0, "kind").shape.choices == ("tap", "wait")
    assert at("steps", 0, "at").shape.section == "nodes"
    assert (at("steps", 1, "seconds").shape.high, at("steps", 1, "at")) == (9, None)


def test_a_plug_in_is_made_filled_in_and_printed_with_no_editor_of_its_own(tmp_path):
    register(tmp_path / "site", beacons="pfahler_beacons:SPEC")
    with on_the_path(EXAMPLE, tmp_path / "site"), desk_library(tmp_path / "library") as organiser:
        assert "the first player to tap every station" in organiser.get("/games").text
        game = organiser.new("beacons")
        for section, name in (("nodes", "Tower"), ("players", "Dee"), ("cues", "Fanfare")):
            thing = game.do("add", keys=[section], name=name)["show"].rpartition("/games/lights-out/")[2]
            assert f'id="at-{section}-{name.lower()}-name"' in game.page(thing)
        game.set("cues.fanfare.verdict", ["won"])
        for page in path_of(game.draft, organiser.site.steps.of(game.draft)):
            game.page(page.view.name)
        assert game.draft.is_playable
        assert organiser.get(game.do("print", url="hub.local", paper="a4")["download"]).data[:4] == b"%PDF"


def test_next_leads_past_what_is_done_or_optional(organiser):
    game = organiser.new()
    for name in ("Sam", "Ana"):
        game.do("add", keys=["players"], name=name)
    assert "Next: Settings" in game.page("players")
    assert "Next: Play" in game.page("print")
    assert "Next:" not in game.page("play")


def test_the_wand_is_called_the_wand(organiser):
    assert re.search(r'value="artifact" *>Wand<', organiser.sample().page("props?thing=props/key-gold"))


def test_hours_times_numbers_and_entries_are_typed_as_people_type_them(organiser):
    game = organiser.bring(SHIP)
    player = next(iter(game.document["players"]))
    game.set("starts", "2031-05-02T19:30")
    game.set("central_hours", " fri 18:00-23:00\r\n\r\nsat 09:00-17:00\n")
    game.set(f"players.{player}.attack", " −2 ")
    game.do("add", keys=["routine"], name="Sea chart")
    game.set("routine.Sea chart", "4")
    assert "starts = 2031-05-02T19:30:00" in game.text
    assert game.document["central_hours"] == ["fri 18:00-23:00", "sat 09:00-17:00"]
    assert (game.document["players"][player]["attack"], game.document["routine"]["Sea chart"]) == (-2, 4)
    assert game.draft.is_valid
    for typed in ("many", "2.5", "nan", "1e400"):
        assert "a whole number" in game.refusal("set", keys=["players", player, "hp"], value=typed)
    assert "cannot be empty" in game.refusal("set", keys=["timezone"], value=" ")


def test_one_press_mends_a_zones_abbreviation_and_hours_on_a_12_hour_clock(organiser):
    game = organiser.bring(SHIP)
    game.set("timezone", "EST")
    game.set("central_hours", "fri 18:00-23:00\nSat 9:00-5:00")
    for key in ("timezone", "central_hours"):
        game.do("fix", finding=game.draft.findings_at(key)[0].key)
    assert game.document["timezone"] == "America/New_York"
    assert game.document["central_hours"] == ["fri 18:00-23:00", "sat 09:00-17:00"]


def test_a_cue_is_built_from_its_form(organiser):
    game = organiser.bring(SMALL)
    game.do("add", keys=["cues"], name="Front door")
    assert "escaped" in game.page("cues?thing=cues/front-door")
    game.set("cues.front-door.verdict", ["escaped"])
    game.set("cues.front-door.light.colour", "red")
    for topic in ("fog/a", "fog/b"):
        game.do("add", keys=["cues", "front-door", "mqtt"])
        game.set(f"cues.front-door.mqtt.{len(game.document['cues']['front-door']['mqtt']) - 1}.topic", topic)
    game.do("remove", keys=["cues", "front-door", "mqtt", 0])
    assert game.draft.is_valid
    assert game.document["cues"]["front-door"] == {
        "sound": "bell",
        "name": "Front door",
        "verdict": ["escaped"],
        "light": {"colour": "red"},
        "mqtt": [{"topic": "fog/b"}],
    }
    assert "no sound file" in game.refusal("cue-file", key="sound", cue="front-door", value=("a.exe", b"MZ"))


def test_a_safety_line_can_be_cleared_and_two_players_cannot_be_named_alike(organiser):
    game = organiser.sample()
    game.set("safety.meeting_point", "")
    assert "meeting_point" not in game.document["safety"]
    game.do("add", keys=["players"], name="李雷")
    assert game.document["players"]["player-1"]["name"] == "李雷"
    assert "already a player" in game.refusal("add", keys=["players"], name="李雷")
    other = next(iter(game.document["players"]))
    assert "already a player" in game.refusal("set", keys=["players", other, "name"], value="李雷")


def test_removing_a_thing_takes_what_needs_it_and_clears_each_mention(organiser):
    game = organiser.sample()
    said = game.do("remove", keys=["places", "room-201"])["message"]
    assert said.startswith("Removed the organic lab, and with it ")
    assert not {"door-201", "door-202"} & {*game.document["doors"], *game.document["nodes"]}
    game.do("remove", keys=["places", "hall-4"])
    assert game.document["places"]["stairs-main"]["joins"] == ["hall-1", "hall-2", "hall-3"]
    assert [finding for finding in game.draft.findings if finding.severity == "fault"] == []
    game.do("remove", keys=["doors", "exit-east"])
    assert game.document["cues"]["way-out"]["door"] == ["exit-west"]
    game.do("remove", keys=["doors", "exit-west"])
    assert "way-out" not in game.document["cues"]
    assert "cannot do without the entrance hall" in game.refusal("remove", keys=["places", "hall-1"])


def test_a_slip_is_shown_at_its_field_and_one_press_mends_it(organiser):
    game = organiser.sample()
    sound = game.document
    game.folder.file.write_text(
        game.text.replace('start = "hall-1"', 'start = "hlal-1"').replace("stop_word", "stopword")
    )
    assert {finding.about for finding in game.draft.findings} == {("start",), ("safety", "stopword")}
    assert re.search(r'id="at-start"[^>]*aria-invalid', game.page("settings"))
    key = game.finding("unreadable").key
    game.do("fix", finding=key)
    assert "mended already" in game.refusal("fix", finding=key)
    game.mend("unreadable")
    assert game.document == sound


@pytest.mark.parametrize(
    "line", ["players = 5", 'cues = { a = "b", c = { light = 4, mqtt = 7 } }', "house = [1]"]
)
def test_a_file_of_the_wrong_shape_still_opens(organiser, line):
    game = organiser.new()
    game.folder.file.write_text(f'format = 1\nrules = "psychostalker"\n{line}\n')
    for name in (
        "",
        "building",
        "players",
        "cues?thing=cues/a",
        "cues?thing=cues/c",
        "settings",
        "plan",
        "print",
        "play",
    ):
        game.page(name)
    assert not game.draft.is_valid


@pytest.mark.parametrize(
    "keys", [None, [], ["rules"], ["nothing"], ["title", 0], ["players", "nobody", "name"], [["a"]]]
)
def test_keys_that_lead_nowhere_are_refused(organiser, keys):
    assert organiser.new().refusal("set", keys=keys, value="x")


def test_printing_stays_done_until_a_card_would_change(organiser):
    game = organiser.bring(SMALL)
    made = game.do("print", url="hub.local:8080", paper="a4")
    assert organiser.get(made["download"]).data.startswith(b"%PDF")
    assert not list(game.folder.path.rglob("*.pdf"))
    assert 'value="http://hub.local:8080"' in game.page("print")
    game.set("players.ana.tags", "04:11:22:33")
    game.do("plan", depth=1)
    assert game.status("print").state == "done"
    game.set("players.ana.name", "Anna")
    assert game.status("print").text == "Changed since it was printed"


@pytest.mark.slow
def test_a_rehearsal_shows_its_progress_can_be_stopped_and_goes_out_of_date(organiser):
    game = organiser.bring(SMALL)
    game.do("rehearse", games=300)
    assert "Playing 300 rounds" in game.page("rehearse")
    game.do("stop-work")
    assert game.status("rehearse").text == "Not rehearsed yet"
    game.do("rehearse", games=20)
    until(lambda: game.status("rehearse").state == "done", "the rehearsal to end", 120)
    assert "Who won 20 rounds" in game.page("rehearse")
    game.set("house.head_start_s", "30")
    assert game.status("rehearse").text == "Changed since"
