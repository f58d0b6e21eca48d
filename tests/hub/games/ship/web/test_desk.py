import html
import json
import re

import pytest

from hub.games.ship.web.phone import LETTERS_ON_A_PAGE
from tests.hub.games.ship.web.conftest import ahead, code, move_on, words
from tests.hubs import GAMES, DeskHub


def drawn(desk, who, path, action):
    """Presses the page's first control for this action, as it was drawn now, whenever it is called."""
    page = desk.client(who).get(path).text
    tag = next(tag for tag in re.findall(r"<(?:button|form)[^>]*>", page) if f"&#34;{action}&#34;" in tag)
    given = json.loads(html.unescape(re.search(r'data-do="([^"]*)"', tag)[1]))
    headers = {"Pfahler-Drawn-For": re.search(r'data-for="([^"]*)"', tag)[1]}
    client = desk.client(who)
    return lambda **more: outcome(client.post("/api/actions", json=given | more, headers=headers))


def outcome(response):
    return "stale" if response.status_code == 409 else response.json["code"]


@pytest.mark.parametrize(
    ("who", "path", "action", "more", "done"),
    [
        ("gm", "/", "answer", {"yes": True}, "obtained"),
        ("gm", "/", "heal", {}, "healed"),
        ("gm", "/combat?fighter=ada&fighter=cy", "round", {"moves": {"ada": {}, "cy": {}}}, "fought"),
        ("gm", "/for/bo", "damage", {"hp": 1}, "damaged"),
        ("bo", "/mail", "block", {}, "blocked"),
        ("bo", "/", "badge", {}, "offline"),
        ("bo", "/central", "obtain", {}, "obtained"),
        ("ada", "/deck/bo", "pay", {"amount": 1}, "paid"),
        ("ada", "/items", "use", {}, "used"),
    ],
)
def test_a_second_press_of_what_a_page_showed_is_stale(cast, who, path, action, more, done):
    for player in ("bo", "cy"):
        cast.do("obtain", player=player, what="Parrot")
    cast.do("damage", player="bo", hp=3)
    cast.do("send", player="ada", to="bo", text="Boo", anonymous=True)
    cast.do("read", player="bo", letter="letter-1")
    press = drawn(cast, who, path, action)
    assert [press(**more), press(**more)] == [done, "stale"]


def test_an_old_grant_does_not_answer_a_new_request_for_the_same_thing(desk):
    desk.do("obtain", player="bo", what="Parrot", price=1)
    press = drawn(desk, "gm", "/", "answer")
    desk.do("answer", player="bo", what="Parrot", yes=False)
    desk.do("obtain", player="bo", what="Parrot", price=900)
    assert press(yes=True) == "stale"


def test_the_feed_and_the_journal_do_not_say_who_wrote(desk):
    def attempt(who, **given):
        return desk.client(who).post("/api/actions", json={"player": who, **given}).json

    desk.do("edit", patch={"players": {"ada": {"name": "Zenobia"}}})
    before = [words(desk, "gm", path).count("Zenobia") for path in ("/", "/journal")]
    lines = [
        attempt("ada", do="send", to="bo", text=text, anonymous=True)["line"] for text in ("A", "B", " ")
    ]
    attempt("bo", do="reply", letter="letter-1", text="Who?")
    lines += [attempt("ada", do=do, letter="letter-3")["line"] for do in ("read", "report", "block")]
    assert not [line for line in lines if "Zenobia" in desk.client().get(f"/journal/{line}").text]
    desk.do("undo", line=lines[1])
    assert [words(desk, "gm", path).count("Zenobia") for path in ("/", "/journal")] == before


def test_a_reply_to_an_anonymous_letter_changes_nobodys_row_on_the_dashboard(desk):
    def rows():
        return words(desk, "gm", "/").partition("Passengers ·")[2].partition("Central is")[0]

    desk.do("send", player="ada", to="bo", text="Masked.", anonymous=True)
    desk.do("read", player="bo", letter="letter-1")
    before = rows()
    desk.do("reply", player="bo", letter="letter-1", text="Who?")
    assert ("Ada" in before, rows()) == (True, before)


def test_the_mail_files_filter_unmasks_nobody_until_it_is_asked_to(desk):
    desk.do("send", player="ada", to="bo", text="Masked.", anonymous=True)
    desk.do("reply", player="bo", letter="letter-1", text="Answered.")
    desk.do("send", player="ada", to="bo", text="Signed.")

    def found(query):
        return re.findall(r"(Masked|Answered|Signed)\.", words(desk, "gm", f"/mail-file?{query}"))

    assert found("who=ada") == ["Signed"]
    assert found("who=bo") == found("who=ada&unmask=yes") == ["Signed", "Answered", "Masked"]


def test_an_old_unread_letter_is_on_the_first_page(desk):
    desk.do("send", player="cy", to="bo", text="The oldest")
    for _ in range(LETTERS_ON_A_PAGE):
        desk.do("send", player="bo", to="ada", text="Chatter")
    assert "Unread: break the seal" in words(desk, "bo", "/mail")


def test_an_emptied_field_is_saved_and_one_that_the_form_lacks_stays(cast):
    def save(**form):
        assert cast.client().post("/passengers/ada", json=form).json["ok"]
        return cast.referee.setup.players["ada"]

    ada = save(keys=["name", "cabin", "attack"], name="Ada", attack=4)
    assert (ada.cabin, ada.attack, ada.secrets) == (None, 4, "Is travelling under a false name.")
    ada = save(keys=["secrets"], secrets="  ", new_heading="No. of trunks", new_text="3")
    assert (ada.secrets, ada.fields) == ("", {"No. of trunks": "3"})
    assert save(headings=["No. of trunks"]).fields == {}


def test_recasting_ends_the_old_sign_in_once_and_keeps_the_character(cast):
    cast.do("edit", patch={"players": {"ada": {"played_by": "Ana", "email": "ana@example.org"}}})
    cast.do("damage", player="ada", hp=2)

    def recast(**form):
        return outcome(cast.client().post("/passengers/ada/recast", json=form))

    old = cast.client("ada")
    assert recast(played_by="Ben", was="Ana") == "edited"
    new = cast.client("ada")
    assert [recast(played_by="Ben", was="Ana"), recast(played_by="Cho", was="Ana")] == ["noted", "stale"]
    assert old.get("/api/state").status_code == 401
    ada = new.get("/api/state").json["players"]["ada"]
    assert (ada["played_by"], ada["hp"], cast.referee.setup.players["ada"].email) == ("Ben", 8, None)


def test_a_removed_passenger_is_signed_out_and_keeps_her_name_in_the_mail(cast):
    cast.do("edit", patch={"players": {"ada": {"name": "Lady Ada"}}})
    cast.do("send", player="ada", to="bo", text="Farewell")
    phone = cast.client("ada")
    cast.do("remove", player="ada")
    assert phone.get("/api/state").status_code == 401
    assert "From Lady Ada" in words(cast, "bo", "/mail")
    lost = words(cast, "gm", "/safe").partition("Lost property")[2]
    assert [name in lost for name in ("Cavalry sabre", "Valise", "Diary", "Locket")] == [
        True,
        True,
        False,
        False,
    ]
    assert "Nobody has it" in words(cast, "gm", f"/c/{code(cast, 'items/sabre')}")
    assert cast.client().get("/props.pdf").status_code == 200


def test_a_phone_picks_a_card_up_by_its_code(cast):
    printed = code(cast, "items/locket")
    assert "You come upon Locket Pick it up" in words(cast, "bo", f"/c/{printed}")
    assert "To be found: The saloon" in words(cast, "gm", f"/c/{printed}")
    given = {"do": "find", "player": "bo", "item": "locket"}
    assert cast.client("bo").post("/api/actions", json=given).status_code == 403
    assert cast.client("bo").post("/api/actions", json=given | {"code": printed}).json["code"] == "found"
    assert "Locket" not in words(cast, "cy", f"/c/{printed}")


def test_staff_edit_the_routine_list_and_where_central_is(desk):
    for what, level in (("Rope No. 2", 0), ("LANTERN", 0)):
        assert desk.client().post("/routine", json={"what": what, "level": level}).json["ok"]
    assert desk.referee.setup.routine == {"lantern": 0, "pocket watch": 3, "Rope No. 2": 0}
    desk.client().post("/hours/central", json={"at": "Room 214"})
    assert "Central (Room 214) is open" in words(desk, "cy", "/")
    desk.client().post("/hours/central", json={})
    assert "Central is open" in words(desk, "cy", "/")


def test_before_a_locked_start_a_phone_has_its_sheet_and_no_switch(tmp_path):
    with DeskHub(ahead(GAMES / "ship-cast.toml", tmp_path), tmp_path / "data") as desk:
        assert "Play begins on Friday 5 June at 18:00." in words(desk, "ada", "/")
        assert "My badge" not in words(desk, "ada", "/")
        assert "false name" in words(desk, "ada", "/sheet")
        move_on(desk.referee, 0)
        assert "My badge" in words(desk, "ada", "/")


def test_the_hubs_own_timer_delivers_a_waiting_letter_after_a_restart(cast_game, tmp_path):
    with DeskHub(cast_game, tmp_path / "data") as desk:
        move_on(desk.referee, 0)
        desk.do("write", text="Dinner.", everybody=True, at="2099-06-05T19:00", **{"as": "Cook"})
    with DeskHub(cast_game, tmp_path / "data", desk.kernel) as again:
        again.wait(3601)
        again.referee.run_timers()
        assert "From Cook 19:00 Unread" in words(again, "bo", "/mail")


def test_a_weekend_is_kept_once_it_is_over_and_the_timeline_has_it_all(cast):
    for given in (
        {"do": "pay", "player": "ada", "to": "bo", "amount": 2},
        {"do": "send", "player": "cy", "to": "bo", "text": "I <b>saw</b>.", "anonymous": True},
        {"do": "write", "as": "Cook", "text": "Dinner.", "everybody": True},
        {"do": "confide", "player": "cy", "text": "Bo is a spy."},
        {"do": "plant", "what": "Glove", "at": "The bridge"},
        {"do": "find", "player": "bo", "item": "locket"},
        {"do": "credit", "player": "bo", "amount": 99},
    ):
        cast.wait(3600)
        line = cast.referee.submit(given).line
    cast.do("undo", line=line)
    assert cast.client("bo").get("/keepsake.html").status_code == 403
    cast.do("end")
    assert words(cast, "bo", "/keepsake.html").partition("Friday 5 June ")[2] == (
        "19:00 Ada pays you $2.00. 20:00 An anonymous letter: I &lt;b&gt;saw&lt;/b&gt;. "
        "21:00 A letter from Cook: Dinner. Saturday 6 June 00:00 You find Locket (The saloon). "
        "As you came ashore 8 of 8 hit points, and $2.00. Locket Opera cloak Satchel"
    )
    assert words(cast, "gm", "/timeline.html").partition("19:00 ")[2] == (
        "Ada pays $2.00 to Bo. 20:00 Cy writes anonymously to Bo: I &lt;b&gt;saw&lt;/b&gt;. "
        "21:00 Cook writes to Ada, Bo, Cy: Dinner. 22:00 Cy learns a secret: Bo is a spy. "
        "23:00 Staff plant Glove, at: The bridge Saturday 6 June 00:00 Bo finds: Locket. "
        "01:00 The game is ended, with no winner."
    )


def test_a_cast_of_600_is_paged_and_searched_and_its_stream_is_small(desk):
    def event(who, query="?brief=1"):
        with desk.client(who).get(f"/api/stream{query}") as stream:
            return next(stream.iter_encoded())

    crowd = {f"p{n}": {"name": f"Émile {n:03}", "cabin": f"C{n}", "backstory": "x" * 500} for n in range(600)}
    desk.do("edit", patch={"players": crowd, "items": {f"i{n}": {"owner": f"p{n}"} for n in range(600)}})

    def listed(who, path):
        before_the_feed = words(desk, who, path).partition("Central is")[0]
        return [int(number) for number in re.findall(r"Émile (\d+)", before_the_feed)]

    assert listed("gm", "/") + listed("gm", "/?skip=60") == list(range(117))
    assert listed("gm", "/?find=emile+c599") == listed("bo", "/deck?find=EMILE+599") == [599]
    assert set(listed("gm", "/combat?fighter=p7&find=599")) == {7, 599}
    assert 'href="/?find=mile&amp;skip=60"' in desk.client().get("/?find=mile").text
    assert len(event("gm")) < 600 * 50
    assert len(first := event("bo")) < 2000
    desk.do("credit", player="p7", amount=1)
    assert event("bo") == first
    desk.do("damage", player="p7", hp=1)
    assert event("bo") != first
    assert "Émile 007 Hurt" in words(desk, "bo", "/deck/p7")
    assert {len(desk.client(who).get("/api/state").json["players"]) for who in ("gm", "bo")} == {603}
    for who in ("gm", "bo"):
        for_a_program = json.loads(event(who, "").removeprefix(b"data: "))
        assert for_a_program["players"]["p7"]["green"] is False


def test_a_roll_call_accounts_for_whoever_is_off_line_and_says_where_each_last_tapped(desk):
    for player in ("ada", "cy"):
        desk.do("tap", node="central", tag=player)
    desk.do("badge", player="cy", on=False)
    desk.do("end")
    desk.do("help", player="ada")
    page = desk.client().get("/").text
    shown = " ".join(re.sub("<[^>]*>", " ", page).split())
    assert "Ada was last seen at Central" in shown
    assert "Mark Cy safe Off-line. Last seen at Central" in shown
    assert "NOT yet safe: Ada, Bo. Not in play, and not heard from: Cy." in page
    assert "last seen" not in desk.client("bo").get("/").text.lower()


def test_an_undone_clue_or_secret_does_not_show_its_place_or_its_reader_at_the_desk(desk):
    desk.do("edit", patch={"players": {"ada": {"name": "Zenobia"}}})
    before = words(desk, "gm", "/").count("Zenobia")
    for given in (
        {"do": "plant", "what": "Glove", "at": "Piano"},
        {"do": "confide", "player": "ada", "text": "Hush"},
    ):
        desk.do("undo", line=desk.referee.submit(given).line)
    shown = words(desk, "gm", "/")
    assert ("piano" in shown.lower(), shown.count("Zenobia")) == (False, before)
