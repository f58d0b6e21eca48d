from collections import Counter

import pypdfium2
import pytest

from hub.games.psychostalker.briefings import briefing
from hub.printing import print_game
from hub.printing.sheets import FULL, Card, lay_out
from hub.storage.secret_store import SecretStore
from props.address import LONGEST_URL
from props.errors import InvalidInputError
from props.gamefile import validate
from props.gamefile.edits import merge
from tests.hub.printing.paper import scans, texts
from tests.props.games import EXTENDED, SHIP

URL = "http://192.168.100.200:8080"
SAFETY = {"stop_word": "Lights on", "meeting_point": "The front steps", "phone": "555 0100"}


@pytest.fixture
def secret_store(tmp_path):
    return SecretStore(tmp_path)


@pytest.fixture
def printed(secret_store):
    def printed(source=EXTENDED, patch=None, url=URL, **options):
        game = validate(merge(source.game.document(), {"safety": SAFETY, **(patch or {})}), "night.toml")
        return print_game(game, secret_store.secrets, url, **options)

    return printed


@pytest.mark.parametrize(
    ("source", "paper", "sections"),
    [(EXTENDED, "letter", ["props", "doors", "players"]), (SHIP, "a4", ["items", "players"])],
    ids=["psychostalker", "ship"],
)
def test_every_code_scans_once_and_sign_ins_have_their_own_pages(
    printed, secret_store, source, paper, sections
):
    printout, game = printed(source, paper=paper), source.game
    names = [f"{section}/{thing}" for section in sections for thing in getattr(game, section)]
    names += [f"places/{it}" for it, place in getattr(game, "places", {}).items() if place.kind != "room"]
    # The stalker has no sign in the file, and gets one for the rounds in which he flees.
    names += ["props/sign-sam"] * (source is EXTENDED)
    codes = [secret_store.known("codes")[name] for name in names]
    links = [f"{URL}/c/{code}" for code in codes]
    links += [f"{URL}/in/{secret_store.known('players')[player]}" for player in game.players]
    pages = scans(printout.pdf)
    assert Counter(link for page in pages for link in page) == Counter(links)
    if source is SHIP:
        # A ticket may share a page with its own packet, and with nobody else's.
        assert all(sum("/in/" in link for link in page) <= 1 for page in pages)
    else:
        assert all(len({"/in/" in link for link in page}) <= 1 for page in pages)
    words = " ".join(texts(printout.pdf)).split()
    assert all(code in words for code in codes)
    assert printout.warnings == []


@pytest.mark.parametrize("source", [EXTENDED, SHIP], ids=["psychostalker", "ship"])
def test_a_badge_scans_with_the_longest_address_and_holds_no_sign_in(printed, secret_store, source):
    url = "https://" + "a" * (LONGEST_URL - 8)
    pdf = printed(source, url=url, only=["badges"]).pdf
    codes = [secret_store.known("codes")[f"players/{player}"] for player in source.game.players]
    assert sorted(scans(pdf)[0]) == sorted(f"{url}/c/{code}" for code in codes)
    assert all(line in texts(pdf)[0] for line in SAFETY.values())


@pytest.mark.parametrize(("paper", "size"), [("letter", (612, 792)), ("a4", (595, 842))])
def test_the_ink_keeps_a_fifth_of_an_inch_from_the_papers_edge(printed, paper, size):
    page = pypdfium2.PdfDocument(printed(paper=paper, only=["locks"]).pdf)[0]
    assert tuple(map(round, page.get_size())) == size
    left, top, right, bottom = page.render(grayscale=True).to_pil().point(lambda v: 255 - v).getbbox()
    assert min(left, top, size[0] - right, size[1] - bottom) >= 14


def test_a_lock_says_that_the_door_opens_and_no_prop_says_where_it_is(printed):
    words = " ".join(texts(printed(only=["keys,locks", "weapon", "artifact"]).pdf))
    assert words.count("Game prop. This door always opens.") == 4
    assert not any(place in words.lower() for place in ("101", "102", "201", "library", "hall"))


def test_a_victims_briefing_has_the_zombies_rules_too(printed):
    page = texts(printed(only=["ana"]).pdf)[-1]
    told = [*briefing("victim", extended=True).rules, *briefing("zombie").rules, *SAFETY.values()]
    assert [line for line in told if line not in page] == []


@pytest.mark.parametrize(
    "name", ["Zoë Łukasiewicz", "Nguyễn Thị", "Σοφία Ἀθηνᾶ", "Їжак Қайрат", "<b>(A\\</b>"]
)
def test_a_name_is_printed_as_it_is_spelled(printed, name):
    printout = printed(patch={"players": {"ana": {"name": name}}}, only=["ana", "sign-ana"])
    assert " ".join(texts(printout.pdf)).count(name) == 3
    assert printout.warnings == []


def test_a_latecomers_cards_include_her_sign(printed):
    assert set(scans(printed(only=["sign-ana"]).pdf)[0]) < set().union(*scans(printed(only=["ana"]).pdf))


WIFI = {"name": 'Hall; "B"', "password": "open:sesame"}
JOIN = r"WIFI:T:WPA;S:Hall\; \"B\";P:open\:sesame;;"


@pytest.mark.parametrize(("source", "player"), [(EXTENDED, "ana"), (SHIP, "ada")])
def test_with_a_wifi_the_sign_in_card_and_a_poster_join_it(printed, secret_store, source, player):
    printout = printed(source, {"wifi": WIFI}, only=["poster", player])
    poster, *pages = scans(printout.pdf)
    assert poster == [JOIN]
    assert {JOIN, f"{URL}/in/{secret_store.known('players')[player]}"} <= set().union(*pages)
    assert " ".join(texts(printout.pdf)).count("Stay connected") == 2
    assert printout.warnings == []


def test_a_packet_keeps_together_on_pages_of_its_own():
    def card(name, kind="badge", packet=None):
        return Card(kind, "players", name, FULL, 300, print, packet)

    cards = [card("a1", packet="a"), card("x"), card("b1", packet="b"), card("a2", "sheet", "a")]
    cards += [card("a3", packet="a"), card("y", "briefing")]
    pages = [[it.id for row in rows for it in row] for rows in lay_out(cards)]
    assert pages == [["a1", "a2"], ["a3"], ["x"], ["y"], ["b1"]]


def test_a_long_clue_fits_and_an_endless_one_is_reported(printed):
    def clue(text):
        return printed(patch={"props": {"clue-1": {"text": text}}}, only=["clue"])

    assert "The end." in texts(clue("word " * 400 + "The end.").pdf)[0]
    assert "props.clue-1" in clue("line\n" * 600).warnings[0]


def test_an_item_has_its_name_in_front_and_its_attributes_behind(printed):
    page = pypdfium2.PdfDocument(printed(SHIP, only=["diary"]).pdf)[0].get_textpage()
    fold = (612 - 528) / 2 + 132
    assert "Diary" in page.get_text_bounded(right=fold)
    assert "cipher" not in page.get_text_bounded(right=fold)
    assert "cipher" in page.get_text_bounded(left=fold)


def test_ship_has_stickers_and_an_envelope_for_each_place_and_bag(printed):
    words = " ".join(texts(printed(SHIP, only=["stickers", "envelopes"]).pdf))
    counts = [
        words.count(label) for label in ("UNHURT", "AWAKE", "On Person", "In Room", "Valise", "Satchel")
    ]
    assert counts == [6, 6, 3, 3, 1, 1]


def test_a_reprint_has_the_same_code(printed):
    assert scans(printed(only=["key-gold"]).pdf)[0][0] in scans(printed(only=["keys"]).pdf)[0]


def test_what_would_spoil_the_night_is_warned_of(printed):
    warnings = printed(patch={"safety": {"stop_word": "Red"}}, url="localhost:8080/", only=["ana"]).warnings
    assert warnings[0].startswith("No phone can reach http://localhost:8080.")
    assert "no meeting point or phone" in warnings[1]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"url": "ftp://hub"}, "cannot be the hub's address"),
        ({"paper": "a3"}, "no paper"),
        ({"only": ["key-glod"]}, 'Did you mean "key-gold"'),
    ],
)
def test_bad_options_are_named(printed, options, told):
    with pytest.raises(InvalidInputError, match=told):
        printed(**options)
