"""What a redrawn page keeps, where a toast stands, and how a form's refusal is worded."""

import pytest
from playwright.sync_api import expect

from tests.hub.games.psychostalker.web.phones import press, told
from tests.hubs import viewer

pytestmark = pytest.mark.slow

REDRAW = """async (html) => {
  const { redraw } = await import("/static/redraw.js");
  const fresh = new DOMParser().parseFromString(`<div id="trial">${html}</div>`, "text/html").body.firstChild;
  if (document.getElementById("trial")) redraw(document.getElementById("trial"), fresh);
  else document.body.append(fresh);
}"""
COVERED = """() => {
  const toast = document.querySelector(".toast").getBoundingClientRect();
  const isUnder = ({ left, right, top, bottom }) =>
    left < toast.right && right > toast.left && top < toast.bottom && bottom > toast.top;
  return [...document.querySelectorAll("button, input, select, .tabs a, a.button")]
    .filter((control) => control.checkVisibility() && isUnder(control.getBoundingClientRect()))
    .map((control) => control.textContent.trim());
}"""


def form(who, hp, places=("hall", "attic"), on=False):
    options = "".join(f"<option>{place}</option>" for place in places)
    return f"""
      <form data-key="{who}"><input aria-label="{who}" value="{hp}"> <textarea></textarea>
        <input type="checkbox" aria-label="on {who}" {"checked" * on}>
        <select aria-label="where {who}">{options}</select> <button data-do='"{who}"'>Go {who}</button></form>
    """


def test_what_was_typed_ticked_chosen_and_focused_stays_with_its_own_row(hub, browser):
    page = browser.open(f"{hub.url}/in")

    def field(label):
        return page.get_by_label(label, exact=True)

    page.evaluate(REDRAW, form("ana", 1) + form("ben", 2))
    field("ana").fill("typed")
    page.locator("textarea").first.fill("a letter")
    field("on ana").check()
    field("where ana").select_option("attic")
    page.get_by_role("button", name="Go ana").focus()
    page.evaluate("""() => {
      window.takenOut = 0;
      new MutationObserver((changes) => {
        takenOut += changes.flatMap((c) => [...c.removedNodes]).filter((node) => node.action).length;
      }).observe(trial, { childList: true });
    }""")

    page.evaluate(
        REDRAW, form("cho", 3) + form("ana", 4, ("attic", "cellar", "hall")) + form("ben", 5, on=True)
    )
    assert [field(who).input_value() for who in ("cho", "ana", "ben")] == ["3", "typed", "5"]
    assert [field(f"on {who}").is_checked() for who in ("cho", "ana", "ben")] == [False, True, True]
    assert [area.input_value() for area in page.locator("textarea").all()] == ["", "a letter", ""]
    expect(field("where ana")).to_have_value("attic")
    expect(page.get_by_role("button", name="Go ana")).to_be_focused()
    assert page.evaluate("takenOut") == 0


@pytest.mark.parametrize(
    ("who", "label"), [("host", "I was hit"), ("ana", "Send: I am at…"), ("gm", "Pause")]
)
def test_a_toast_on_a_phone_covers_no_control(hub, browser, who, label):
    hub.referee.submit({"do": "start"})
    phone = browser.open(hub.link(viewer(who)), phone=True)
    press(phone, label)
    expect(phone.locator(".toast")).to_be_visible()
    assert phone.evaluate(COVERED) == []
    phone.locator(".toast").tap()
    expect(phone.locator(".toast")).to_have_count(0)


def test_a_refusal_names_a_field_by_its_label(hub, browser):
    browser.expect_error("400")
    master = browser.open(hub.link(viewer("gm")))
    # At one go, since a redraw makes the field required again.
    master.get_by_label("Hint", exact=True).evaluate(
        "(field) => { field.required = false; field.form.requestSubmit(field.form.querySelector('button')); }"
    )
    expect(master.locator(".toast")).to_have_text("Hint: Fill this in.")
    master.goto("/staff")
    master.get_by_label("Name").fill(" ")
    press(master, "Make a link")
    told(master, "Name: Give a name of up to")
    advice = [{"field": "not_on_the_form", "message": "Give a name of up to 40 letters."}]
    refusal = {"error": "unreadable", "message": "not_on_the_form: too short", "advice": advice}
    master.route(
        "**/*",
        lambda route: (
            route.fulfill(status=400, json=refusal) if route.request.method == "POST" else route.fallback()
        ),
    )
    press(master, "Make a link")
    expect(master.locator(".toast")).to_have_text("Give a name of up to 40 letters.")


def test_with_no_room_between_the_controls_a_toast_takes_a_row_above_help(hub, browser):
    phone = browser.open(hub.link(viewer("ana")), phone=True)
    phone.evaluate("""async () => {
      document.getElementById("overlays").insertAdjacentHTML("beforeend", "<button id=wall>Wall</button>");
      Object.assign(wall.style, { position: "fixed", inset: 0, width: "100%", height: "100%" });
      (await import("/static/toasts.js")).toast("Done.", true);
    }""")
    expect(phone.locator("#dock .toast")).to_have_text("Done.")
