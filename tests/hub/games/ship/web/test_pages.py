import re
from urllib.parse import urlsplit

import pytest

from hub.games.ship.web.paging import ON_A_PAGE
from hub.games.ship.web.phone import LETTERS_ON_A_PAGE
from hub.storage.secret_store import SecretStore
from tests.hub.games.ship.web.conftest import code, sail, words
from tests.hub.printing.paper import scans, texts
from tests.hubs import DeskHub

HOUR = 3600
PHONE = ["/", "/sheet", "/items", "/mail", "/deck", "/deck/ada", "/deck/cy", "/central", "/fight"]
FOR_BO = [f"/for/bo{path}".rstrip("/") for path in PHONE]
DESK = ["/safe", "/mail-file", "/combat?fighter=ada&fighter=bo", "/hours", *FOR_BO]
DESK += ["/money?who=bo", "/plots", "/routine", "/visibility", "/timeline.html", "/for/bo/keepsake.html"]


@pytest.mark.parametrize("who", ["bo", "host", "screen"])
def test_the_desks_pages_are_the_game_masters(desk, who):
    assert {desk.client(who).get(path).status_code for path in DESK} <= {401, 403}
    for path in (
        "/passengers",
        "/passengers/bo",
        "/passengers/bo/recast",
        "/visibility",
        "/routine",
        "/hours/central",
    ):
        assert desk.client(who).post(path, json={"name": "Stowaway"}).status_code in (401, 403)


@pytest.mark.parametrize("path", ["/for/nemo", "/for/bo/deck/nemo", "/for/bo/deck/bo"])
def test_nobody_has_no_page(desk, path):
    assert desk.client().get(path).status_code == 404


def all_that_bo_can_get(game, data, writer):
    SecretStore(data).put("staff", {"cookies": "Both hubs sign their buttons with this."})
    with DeskHub(game, data) as desk:
        sail(desk.referee)
        bo, got = desk.client("bo"), []

        def attempt(do, **fields):
            answer = bo.post("/api/actions", json={"do": do, "player": "bo", **fields})
            got.append((answer.status_code, answer.text, sorted(answer.headers.keys())))
            return answer

        desk.do("send", player=writer, to="bo", text="I know what you did.", anonymous=True)
        assert attempt("reply", letter="letter-1", text="Who?").json["ok"]
        desk.do("reply", player=writer, letter="letter-2", text="Guess.")
        for letter in ("letter-1", "letter-2", "letter-3", "letter-9"):
            for do in ("read", "report", "block", "reply"):
                attempt(do, letter=letter)
        for suspect in ("ada", "cy"):
            desk.do("send", player=suspect, to="bo", text="Good day.")
        desk.do("send", player=writer, to="bo", text="Blocked.", anonymous=True)
        scans = [f"/c/{code(desk, f'players/{suspect}')}" for suspect in ("ada", "cy")]
        shared = ["/api/state", "/api/journal", "/api/journal/4/undo", "/journal", "/journal/4"]
        for step in ({"do": "pause"}, {"do": "undo", "line": 6}, {"do": "end"}, {"do": "confirm_result"}):
            got += [bo.get(path).text for path in [*PHONE, *scans, *shared, *DESK]]
            got += [desk.client().get(path).text.partition("<main")[2] for path in FOR_BO]
            got += [desk.client("screen").get(path).text for path in ("/", "/api/state")]
            with bo.get("/api/stream") as stream:
                got.append(next(stream.iter_encoded()).decode())
            assert desk.referee.submit(step).verdict.ok
        got += [bo.get("/keepsake.html").text]
        got += [client.get("/api/state").text for client in (bo, desk.client("screen"))]
        return repr(got).replace(desk.referee.round, "ROUND")


def test_every_response_to_a_reader_is_the_same_whoever_wrote(game, tmp_path):
    one, other = (all_that_bo_can_get(game, tmp_path / writer, writer) for writer in ("ada", "cy"))
    assert "I know what you did." in one
    assert one == other


def test_a_badges_code_shows_only_stickers_and_shown_items(desk):
    desk.do("round", moves={"cy": {"attack": "ada", "attack_dice": [2]}, "ada": {"evade_dice": [1]}})
    assert words(desk, "bo", f"/c/{code(desk, 'players/ada')}") == (
        "You meet Ada Hurt In plain sight Cavalry sabre "
        "Give something that you carry Choose an item Satchel Give Write Fight"
    )
    assert "Health 7 /10" in words(desk, "ada", f"/c/{code(desk, 'players/ada')}")
    assert "For Ada" in words(desk, "gm", f"/c/{code(desk, 'players/ada')}")


def test_a_cards_code_shows_its_back_only_to_its_owner_and_the_staff(desk):
    path = f"/c/{code(desk, 'items/diary')}"
    assert ["cipher" in words(desk, who, path) for who in ("ada", "bo", "gm")] == [True, False, True]
    desk.do("scrap", item="diary")
    assert desk.client().get(path).status_code == 404


def test_an_unconscious_player_is_told_when_a_game_master_is_next_there(desk):
    desk.do("round", moves={"cy": {"attack": "bo", "attack_dice": [6, 6, 1]}, "bo": {"evade_dice": [1]}})
    assert "see a game master. Central is open now, until midnight." in words(desk, "bo", "/")
    desk.wait(7 * HOUR)
    assert "see a game master. Central is closed until 09:00." in words(desk, "bo", "/items")
    desk.wait(36 * HOUR)
    assert "Central is closed until Friday 18:00." in words(desk, "screen", "/")


def test_old_mail_is_a_page_away(desk):
    for number in range(ON_A_PAGE + 1):
        desk.do("send", player="ada", to="bo" if number else "cy", text=f"Note {number}.")
    desk.do("report", player="bo", letter="letter-8", reason="Dull")

    def notes(who, path):
        return [int(number) for number in re.findall(r"Note (\d+)\.", words(desk, who, path))]

    assert notes("ada", "/mail") + notes("ada", f"/mail?skip={LETTERS_ON_A_PAGE}") == list(range(50, -1, -1))
    assert notes("ada", "/mail?skip=99999999999999999999") == []
    assert notes("gm", "/mail-file") == list(range(50, 0, -1))
    assert notes("gm", f"/mail-file?skip={ON_A_PAGE}") == notes("gm", "/mail-file?who=cy") == [0]
    assert notes("gm", "/mail-file?reported=yes") == notes("gm", "/mail-file?words=NOTE+7") == [7]


def test_what_nobody_can_claim_is_lost_property(desk):
    desk.do("join", player="di")
    desk.do("put", item="pistol", to="di")
    desk.do("edit", patch={"players": {"di": None}})
    desk.do("deposit", player="ada", items=["sabre"])
    desk.do("deposit", player="bo", items=["satchel"])
    desk.do("scrap", item="receipt-1")
    lost = words(desk, "gm", "/safe").partition("Lost property")[2]
    assert [name in lost for name in ("Pocket pistol", "Cavalry sabre", "Satchel")] == [True, True, False]


def test_a_new_passenger_gets_an_id_from_their_name_and_a_retry_adds_nobody(desk):
    for key, name in enumerate(["Ada", "Sabre", "Ἀθηνᾶ", "Ἀθηνᾶ"]):
        for _ in range(2):
            answer = desk.client().post("/passengers", json={"name": name}, headers={"Idempotency-Key": key})
            assert answer.json["code"] == "joined"
    assert list(desk.referee.game.setup.players)[3:] == ["ada-2", "sabre-2", "passenger", "passenger-2"]


def test_what_people_write_stays_text_on_every_page(desk):
    markup = '"><img src=x onerror=alert(1)>'
    desk.do("edit", patch={"players": {p: {"name": markup, "cabin": markup} for p in ("ada", "bo")}})
    for _ in range(2):
        desk.do("grant", player="bo", what=markup, attributes=markup, visible=True, bag=True, attack=1)
    desk.do("deposit", player="bo", items=["item-1"])
    desk.do("obtain", player="bo", what=markup, note=markup)
    desk.do("send", player="ada", to="bo", text=markup)
    desk.do("read", player="bo", letter="letter-1")
    desk.do("report", player="bo", letter="letter-1", reason=markup)
    desk.do("challenge", player="ada", to="bo")
    desk.do("confirm", player="bo", by="ada")
    desk.do("declare", player="ada", attack="bo", attack_dice=[1])
    desk.do("call", fight="fight-1")
    desk.do("tap", node="central", tag="bo")
    sheet = dict.fromkeys(("played_by", "faction", "email", "backstory"), markup) | {
        "fields": {markup: markup}
    }
    patch = {"players": {"ada": sheet, "bo": sheet}, "visibility": {"fields": {markup: "public"}}}
    assert desk.do("edit", patch=patch | {"central_at": markup, "routine": {markup: 0}}).ok
    desk.do("confide", player="bo", text=markup)
    desk.do("credit", player="bo", amount=1, note=markup)
    desk.do("plant", what=markup, at=markup)
    for at in (None, "2099-06-06T12:00"):
        desk.do("write", text=markup, to=["bo"], at=at, **{"as": markup})
    desk.do("reply", player="bo", letter="letter-2", text=markup)
    for who, path in [*(("bo", path) for path in PHONE), *(("gm", path) for path in ["/", *DESK])]:
        page = desk.client(who).get(path)
        assert page.status_code == 200
        assert "<img src=x" not in page.text


def test_a_voyage_with_nobody_aboard_and_no_hours_has_its_pages(tmp_path):
    game = tmp_path / "empty.toml"
    game.write_text('format = 1\nrules = "ship"\nstarts = 2099-06-05T18:00:00\ntimezone = "UTC"\n')
    with DeskHub(game, tmp_path / "data") as desk:
        assert "Sails on Friday 5 June at 18:00" in words(desk, "screen", "/")
        desk.do("join", player="bo")
        assert "Central is closed." in words(desk, "bo", "/")
        for path in ["/", *(path for path in DESK if "/deck/" not in path)]:
            assert words(desk, "gm", path)


def test_a_reopened_journal_holds_the_same_voyage(game, tmp_path):
    with DeskHub(game, tmp_path / "data") as desk:
        sail(desk.referee)
        desk.do("deposit", player="ada", items=["diary"])
        desk.do("obtain", player="bo", what="Parrot", price=30)
        desk.do("send", player="ada", to="bo", text="Hush", anonymous=True)
        desk.do("block", player="bo", letter="letter-1")
        desk.do("challenge", player="ada", to="cy")
        desk.do("confirm", player="cy", by="ada")
        desk.do("declare", player="ada", attack="cy", attack_dice=[1])
        desk.do("call", fight="fight-1")
        desk.do("declare", player="cy", attack="ada")
        tables, pages = desk.referee.game.tables, words(desk, "cy", "/fight")
    with DeskHub(game, tmp_path / "data", desk.kernel) as again:
        assert again.referee.game.tables == tables
        assert words(again, "cy", "/fight") == pages


def test_an_item_made_in_play_has_a_card_whose_code_leads_to_it(desk):
    desk.do("grant", player="bo", what="Boat hook \\ \u0378", attack=3, attributes="Rusty.")
    assert "/cards/item-1.pdf" in desk.client().get("/for/bo/items").text
    pdf = desk.client().get("/cards/item-1.pdf").data
    assert all(line in texts(pdf)[0] for line in ("Boat hook", "Attack +3", "Rusty."))
    assert ["Boat hook" in notice["message"] for notice in desk.hub.notices.standing()] == [True]
    scanned = urlsplit(scans(pdf)[0][0]).path
    assert "Rusty." in words(desk, "bo", scanned)
    assert "Rusty." not in words(desk, "ada", scanned)
    assert desk.client("bo").get("/cards/item-1.pdf").status_code == 403
    assert desk.client().get("/cards/item-2.pdf").status_code == 404


def test_the_whole_pdf_has_what_was_made_in_play(desk):
    desk.do("grant", player="bo", what="Boat hook")
    assert "Boat hook" in " ".join(texts(desk.client().get("/props.pdf").data))
