import pytest
from playwright.sync_api import expect

from nodes.simulated import SimulatedNode
from tests.browser import check_access, chromium, hold_for_help
from tests.hub.games.ship.web.conftest import move_on, sail
from tests.hubs import live_hub, viewer
from tests.parts import until

pytestmark = pytest.mark.slow


@pytest.fixture
def game(request, game, cast_game):
    return cast_game if "with_a_cast" in request.fixturenames else game


@pytest.fixture
def with_a_cast():
    """Makes the hub play the voyage that has money, secrets and a locket to find."""


@pytest.fixture
def hub(game, tmp_path):
    with live_hub(game, tmp_path / "data") as hub:
        sail(hub.referee)
        yield hub


@pytest.fixture
def open_as(hub):
    with chromium() as browser:
        yield lambda who: browser.open(hub.link(viewer(who)), phone=who not in ("gm", "screen"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def test_two_phones_fight(hub, open_as):
    ada, bo = open_as("ada"), open_as("bo")
    check_access(bo)
    ada.goto(f"/c/{hub.secret_store.secret('codes', 'players/bo')}")
    check_access(ada)
    press(ada, "Fight")
    expect(ada.locator("#news")).to_contain_text("Waiting for Bo")
    press(bo, "I am here")

    ada.get_by_label("Attack Bo").check()
    ada.get_by_label("Attack die").select_option(label="7 (6, 1)")
    press(ada, "Declare")
    expect(ada.locator("#declared")).to_contain_text("You attack Bo")
    expect(bo.locator("#fighters li", has_text="Ada")).to_contain_text("Declared")
    expect(bo.locator("#result")).to_have_count(0)
    bo.get_by_label("Only evade").check()
    bo.get_by_label("Evade die").select_option(label="3")
    press(bo, "Declare")
    for phone in (ada, bo):
        expect(phone.locator("#result .sum")).to_have_text(
            ["Attack 3, weapon +2, die 61 = 12", "Evade 4, die 3 = 7"]
        )
        expect(phone.locator("#result")).to_contain_text("Bo loses 5 hit points.")
    check_access(ada)

    ada.get_by_label("Only evade").check()
    bo.set_viewport_size({"width": 360, "height": 560})
    press(ada, "Declare")
    bo.get_by_label("Attack Ada").check()
    bo.get_by_label("Attack die").select_option(label="1")
    press(bo, "Declare")
    expect(bo.get_by_role("heading", level=1)).to_have_text("Round 3")
    expect(ada.locator("#result")).to_contain_text("the hub’s die")
    for phone in (ada, bo):
        expect(phone.locator("#result")).to_be_in_viewport(ratio=0.99)
    press(bo, "Disengage")
    expect(ada.locator("#news")).to_contain_text("The fight is over.")
    follow(bo, "Ticket")
    expect(bo.locator("#hp")).to_have_text("3/8")


def test_a_challenge_is_seen_from_the_foot_of_a_long_page(hub, open_as):
    bo = open_as("bo")
    follow(bo, "Central")
    bo.locator("#quiet-hours").scroll_into_view_if_needed()
    hub.referee.submit({"do": "challenge", "player": "ada", "to": "bo"})
    expect(bo.get_by_role("button", name="I am here")).to_be_in_viewport()


def test_a_passenger_calls_for_help_and_the_desk_ends_the_call(hub, open_as):
    desk, ada, bo = open_as("gm"), open_as("ada"), open_as("bo")
    hold_for_help(ada)
    expect(ada.locator("#help-status p:visible")).to_contain_text("Delivered")
    for page in (desk, ada, bo):
        expect(page.locator("#calls")).to_contain_text("Ada calls for help")
    assert hub.referee.snapshot().phase == "running"
    press(bo, "I’m safe")
    expect(desk.locator("#roll-call .badge")).to_have_text("Bo")
    press(desk, "All clear")
    press(desk, "Yes")
    expect(ada.locator("#help-status p:visible")).to_have_count(0)


def test_one_phone_deposits_and_another_withdraws(open_as):
    ada, bo = open_as("ada"), open_as("bo")
    for phone in (ada, bo):
        follow(phone, "Central")
    ada.get_by_text("Leave something in the safe").click()
    ada.get_by_label("Diary").check()
    check_access(ada)
    press(ada, "Deposit")
    expect(ada.locator("#safe")).to_contain_text("Receipt No. 1")
    follow(ada, "Items")
    expect(ada.locator("#in-safe")).to_contain_text("Diary")
    ada.locator("#card-receipt-1 summary").click()
    ada.get_by_label("Give Receipt No. 1 to").select_option("bo")
    ada.locator("#card-receipt-1").get_by_role("button", name="Give").click()
    press(bo, "Withdraw")
    expect(ada.locator("#in-safe")).to_have_count(0)

    follow(bo, "Items")
    expect(bo.get_by_text("Written in cipher.")).to_be_hidden()
    bo.locator("#card-diary summary").press("Enter")
    expect(bo.get_by_text("Written in cipher.")).to_be_visible()
    check_access(bo)
    bo.locator("#card-diary").get_by_role("button", name="Satchel").click()
    expect(bo.locator("#in-satchel #card-diary")).to_be_visible()


def test_two_phones_exchange_anonymous_letters(open_as):
    ada, bo = open_as("ada"), open_as("bo")
    follow(ada, "Mail")
    ada.get_by_text("Write a letter").click()
    ada.locator("#write select").select_option("bo")
    ada.get_by_label("Your letter").fill("I know what you did.")
    press(ada, "Send anonymously")
    follow(bo, "1 unread letter")
    press(bo, "Unread: break the seal")
    expect(bo.locator("#letter-1")).to_contain_text("I know what you did.")
    expect(bo.locator(".tabs .count")).to_have_count(0)
    bo.get_by_label("Your reply, signed").fill("Prove it.")
    press(bo, "Reply")
    press(ada, "Unread: break the seal")
    expect(ada.locator("#letter-2")).to_contain_text("From Bo")
    ada.get_by_label("Your reply, which stays anonymous").fill("Midnight.")
    press(ada, "Reply")
    expect(bo.locator("#letter-3")).to_contain_text("Anonymous")
    expect(bo.locator("#letter-2")).to_contain_text("To the unknown writer")

    bo.get_by_text("Report or block").click()
    check_access(bo)
    press(bo, "Report it")
    expect(bo.locator("#letter-1 summary")).to_have_text("Reported")
    press(bo, "Block the writer")
    expect(bo.locator("#letter-1 summary")).to_have_text("Reported · Blocked")
    assert "ada" not in bo.locator(".thread").inner_html().lower()

    desk = open_as("gm")
    expect(desk.locator("#alerts")).to_contain_text("Bo reports letter-1")
    follow(desk, "Mail file")
    desk.locator("#letter-1 summary").click()
    expect(desk.locator("#letter-1").get_by_text("From Ada to Bo")).to_be_visible()
    check_access(desk)


def test_the_desk_answers_a_request_in_1886_money(open_as):
    desk, bo = open_as("gm"), open_as("bo")
    follow(bo, "Central")
    bo.get_by_label("What you want").fill("Sword stick")
    bo.get_by_label("Its price today").fill("250")
    expect(bo.locator("#request output")).to_have_text("$12.50")
    press(bo, "Ask a game master")
    expect(bo.get_by_label("What you want")).to_have_value("")
    expect(desk.locator("#queue")).to_contain_text("$12.50 in 1886")
    desk.get_by_text("Add a word, or fill in its card").click()
    desk.locator("#queue").get_by_label("Attack").fill("2")
    check_access(desk)
    press(desk, "Grant")
    expect(bo.locator("#requests")).to_contain_text("Granted")
    follow(bo, "Items")
    expect(bo.locator("#card-item-1")).to_contain_text("Attack +2")


def test_the_desk_does_everything_for_a_player_with_no_phone(hub, open_as, tmp_path):
    desk = open_as("gm")
    hub.referee.submit({"do": "send", "player": "ada", "to": "cy", "text": "Hush", "anonymous": True})
    with SimulatedNode("central", hub.broker.address_for("central"), tmp_path / "node") as station:
        until(lambda: hub.gateway.roster.describe("central")["online"], "the station")
        station.tap("B0000003")
        until(lambda: hub.referee.snapshot().visits, "the tap")
    expect(desk.locator("#feed .code-sent")).not_to_contain_text("Ada", use_inner_text=True)
    expect(desk.locator("#visitor")).to_contain_text("Cabin B1")
    follow(desk, "Their ticket")
    desk.get_by_label("Name of the item").fill("Boat hook")
    desk.locator("#make").get_by_label("Attack").fill("3")
    press(desk, "Make it")
    desk.get_by_label("Full health").fill("14")
    desk.get_by_label("Cabin").fill("")
    press(desk, "Save the sheet")
    expect(desk.locator("#ticket")).not_to_contain_text("Cabin")
    expect(desk.locator("#hp")).to_have_text("14/14")
    check_access(desk)

    follow(desk, "Combat")
    for name in ("Bo", "Cy"):
        desk.get_by_role("checkbox", name=name).check()
    press(desk, "Take their moves")
    desk.locator("[name='moves.cy.attack']").select_option("bo")
    desk.locator("[name='moves.cy.attack_dice']").select_option(label="7 (6, 1)")
    desk.locator("[name='moves.bo.evade_dice']").select_option(label="1")
    press(desk, "Settle the round")
    expect(desk.locator("#rounds")).to_contain_text("Bo loses 9 hit points, and is unconscious.")
    check_access(desk)
    follow(desk, "Dashboard")
    desk.set_viewport_size({"width": 380, "height": 800})
    heal = desk.get_by_role("button", name="Heal all: Bo").bounding_box()
    assert heal["x"] + heal["width"] <= 380
    press(desk, "Heal all: Bo")
    expect(desk.locator("#passengers tr", has_text="Bo")).to_contain_text("8/8")

    desk.goto("/for/cy/central")
    desk.get_by_text("Leave something in the safe").click()
    desk.get_by_label("Boat hook").check()
    press(desk, "Deposit")
    expect(desk.locator("#safe")).to_contain_text("Receipt No. 1")
    follow(desk, "Safe")
    expect(desk.locator(".ledger")).to_contain_text("Boat hook")
    check_access(desk)


def test_the_desk_adds_a_passenger_and_a_quiet_hour_and_the_screen_keeps_time(hub, open_as):
    desk, screen = open_as("gm"), open_as("screen")
    follow(desk, "Add a passenger")
    desk.locator("#join").get_by_label("Name").fill("Captain Nemo")
    press(desk, "Add the passenger")
    expect(desk.locator(".toast")).to_have_text("Captain Nemo comes aboard.")
    follow(desk, "Hours")
    desk.locator("#edit-quiet_hours").get_by_label("Add a span").fill("Fri 20:00-21:00")
    press(desk, "Save the quiet hours")
    expect(screen.locator("#quiet-hours")).to_contain_text("No panel until 20:00.")
    check_access(desk)
    check_access(screen)

    move_on(hub.referee, 2 * 3600 - 2)
    screen.reload()
    expect(screen.locator("#quiet-hours")).to_contain_text("No fighting until 21:00.")


def test_staff_spin_a_plot_and_a_phone_plays_it(with_a_cast, hub, open_as):
    desk, ada = open_as("gm"), open_as("ada")
    follow(desk, "Plots")
    desk.get_by_label("From", exact=True).fill("The Captain")
    desk.get_by_label("Everybody").check()
    desk.get_by_label("The letter").fill("Who was on the bridge?")
    press(desk, "Post it")
    follow(ada, "1 unread letter")
    press(ada, "Unread: break the seal")
    ada.get_by_label("Your reply, signed").fill("Not I.")
    press(ada, "Reply")
    desk.get_by_label("Reply as The Captain").fill("We shall see.")
    check_access(desk)
    press(desk, "Reply")
    expect(ada.locator("#letter-3")).to_contain_text("From The Captain")

    desk.get_by_label("Who learns it").select_option("ada")
    desk.get_by_label("The secret").fill("The Captain is your uncle.")
    press(desk, "Hand it over")
    expect(ada.locator("#tidings")).to_contain_text("You have learnt a secret")
    press(ada, "Noted")
    expect(ada.locator("#tidings")).to_have_count(0)
    follow(ada, "Sheet")
    expect(ada.locator("#confided")).to_contain_text("your uncle")
    check_access(ada)

    ada.goto(f"/c/{hub.secret_store.secret('codes', 'items/locket')}")
    press(ada, "Pick it up")
    expect(ada.locator("#card-locket")).to_be_visible()
    ada.goto("/central")
    ada.get_by_label("What you want").fill("Bread")
    ada.get_by_label("What kind").select_option("food")
    press(ada, "Take it: it is free")
    expect(ada.locator(".toast")).to_have_text("Ada obtains: Bread.")
    ada.goto("/deck/bo")
    ada.get_by_label("Pay, of your $12.50").fill("0.30")
    press(ada, "Pay")
    follow(desk, "Money")
    expect(desk.locator(".ledger tbody")).to_contain_text("$0.30")
    desk.locator("#bank select").select_option("bo")
    desk.get_by_label("Dollars").fill("0.10")
    press(desk, "Take money")
    expect(desk.locator("#totals")).to_contain_text("$12.40")
    check_access(desk)


def test_the_desk_stays_current_around_a_form_for_an_items_card(hub, open_as):
    hub.referee.submit({"do": "obtain", "player": "bo", "what": "Parrot"})
    desk = open_as("gm")
    desk.get_by_text("Add a word, or fill in its card").click()
    desk.get_by_label("On the back of the card").fill("It swears.")
    hub.referee.submit({"do": "damage", "player": "cy", "hp": 5})
    expect(desk.locator("#passengers tr", has_text="Cy")).to_contain_text("7/12")
    press(desk, "Grant")
    expect(desk.locator("#queue")).to_contain_text("Nobody is waiting.")
    assert hub.referee.snapshot().items["item-1"].attributes == "It swears."
