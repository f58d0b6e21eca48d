"""Double-taps each kind of button on a game's pages, and fails if the second tap does anything.

    assert "confirm" in check_double_taps(browser, hub, "ana")

The second tap comes once the page has been redrawn, and is dated 275 ms after the first. That is what a
finger meets on the quickest hub, however slow the machine that runs the test. On the way it reads each page,
dialog and message, and fails on a raw error, code or field name.
"""

import re

from tests.hubs import Api, viewer
from tests.parts import until

SHARED_PAGES = ("/journal", "/nodes", "/players", "/setup", "/staff", "/cues", "/evening", "/doctor")
RAW = re.compile(r"\b[a-z]+_[a-z_]+\b|\b(undefined|null|NaN|True|False|\w+Error)\b|\[object|[{[]['\"]")

WATCH = r"""{
  const [realNow, realFetch] = [performance.now.bind(performance), fetch];
  let lookedMs = 0;
  performance.now = () => realNow() + lookedMs;
  const watch = (window.watch = { asked: [], pending: 0, isBehind: false, tapAt: 0 });
  Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => watch.tapAt });
  window.fetch = async (url, options = {}) => {
    if (options.headers?.Accept !== "application/json") return realFetch(url, options);
    watch.asked.push(`${url} ${options.body ?? ""}`);
    watch.pending++;
    try {
      const response = await realFetch(url, options);
      return new Response(await response.text(), response);
    } finally {
      setTimeout(() => watch.pending--, 30);
    }
  };
  const isLive = () => ["stream", "poll"].includes(document.body.dataset.link);
  let answeredAt;
  document.addEventListener("pfahler:answer", () => {
    watch.isBehind = isLive();
    answeredAt = performance.now();
  });
  document.addEventListener("pfahler:drawn", ({ detail }) => {
    if (detail.askedAt >= answeredAt) watch.isBehind = false;
  });

  const dialogs = () => [...document.querySelectorAll("dialog[open]")];
  const kindOf = (button) => {
    const data = { ...button.form?.dataset, ...button.dataset };
    const action = [button, button.form].map((e) => JSON.parse(e?.dataset.do ?? "{}").do).find(Boolean);
    if (data.act) return `${data.act} ${JSON.parse(data.given).keys?.[0] ?? ""}`.trim();
    const address = data.to ?? data.load;
    const route = address?.replace(/^\/players\/.*\//, "/players ").replace(/(.)\/[^/]*$/, "$1/…");
    return action ?? route ?? button.ariaLabel ?? button.innerText.trim();
  };
  const TAPPED = ":is(button, [data-act][type=checkbox]):enabled";
  // A plain form only leads to another page, as a link does.
  const PLAIN = "form:not([data-do], [data-act], [method=dialog], .code-form)";
  const LEFT_ALONE = "#dock *, .account *, [data-repeats], #undo, #redo";
  const isPlain = (button) => button.type === "submit" && button.form?.matches(PLAIN);
  const buttons = () =>
    [...(dialogs().at(-1) ?? document).querySelectorAll(TAPPED)].filter(
      (button) => button.checkVisibility() && !button.matches(LEFT_ALONE) && !isPlain(button),
    );
  // A redraw costs much less than a reload.
  watch.startAgain = (path) => {
    if (location.pathname + location.search !== path || !isLive()) return false;
    for (const dialog of dialogs()) dialog.close();
    for (const form of document.forms) form.reset();
    watch.asked = [];
    document.querySelector(".toast")?.remove();
    document.dispatchEvent(new CustomEvent("pfahler:answer", { detail: { ok: true } }));
    return true;
  };
  watch.unfold = () => {
    for (const fold of document.querySelectorAll("details:not([open], [name])")) fold.open = true;
  };
  watch.kinds = () => (watch.unfold(), [...new Set(buttons().map(kindOf))]);
  watch.outcome = () => ({ asked: watch.asked, dialogs: dialogs().map((dialog) => dialog.id) });
  // A page hears that a dialog has closed a little after it has, and only then acts on its "Yes".
  const shown = new Set();
  const realShow = HTMLDialogElement.prototype.showModal;
  HTMLDialogElement.prototype.showModal = function () {
    realShow.call(this);
    shown.add(this);
  };
  addEventListener("close", ({ target }) => target.open || shown.delete(target), true);
  const isClosing = () => [...shown].some((dialog) => dialog.isConnected && !dialog.open);
  const isBusy = () =>
    watch.pending || watch.isBehind || isClosing() || document.querySelector("[aria-busy], .is-saving");
  watch.wordsIfQuiet = () => {
    if (document.readyState !== "complete" || isBusy()) return null;
    const quoted = [...document.querySelectorAll("code, pre")].map((code) => code.innerText);
    return quoted.reduce((words, code) => words.replace(code, ""), document.body.innerText);
  };
  watch.aim = async (kind) => {
    await document.fonts.ready;
    watch.unfold();
    const button = buttons().find((button) => kindOf(button) === kind);
    if (!button) return null;
    const unfilled = ":is(input, textarea):invalid:not([type=file])";
    for (const field of button.form?.querySelectorAll(unfilled) ?? []) {
      field.value = field.min || "1";
    }
    button.scrollIntoView({ block: "center", inline: "center" });
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    lookedMs += 1000;
    watch.tapAt = performance.now();
    const { x, y, width, height } = button.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
}"""


def check_double_taps(browser, hub, who, paths=None, leave=(), phone=None):
    """Try each page as `who`, with the dialogs that it opens. Returns the kinds of button that were tried.

    With no `paths`, the pages are the home page and each tab that is not one of `SHARED_PAGES`.
    A kind is a button's action, or else its route or its words; those in `leave` are not pressed.
    What each tap adds to the journal is undone before the next, so every button meets the same game.
    """
    page = browser.open(hub.link(viewer(who)), phone=who != "gm" if phone is None else phone, hasty=True)
    master = Api(hub.url, hub.token(viewer("gm")))
    known = hub.referee.last_line

    def take_back():
        nonlocal known
        for entry in reversed(master.journal()[known:]):
            if entry["input"]["do"] != "undo":
                master.do("undo", line=entry["line"])
        known = hub.referee.last_line

    if paths is None:
        tabs = page.locator(".tabs a").evaluate_all("(links) => links.map((link) => link.pathname)")
        paths = [path for path in dict.fromkeys(["/", *tabs]) if path not in SHARED_PAGES]
    return tap_everything(page, paths, take_back, leave)


def tap_everything(page, paths, take_back, leave=()):
    """As `check_double_taps`, on a page that was opened as `hasty`. `take_back()` undoes each tap."""
    page.context.add_init_script(WATCH)
    tried = set()
    for path in paths:
        _show(page, path)
        ways = [[kind] for kind in page.evaluate("watch.kinds()")]
        while ways:
            way = ways.pop(0)
            # Every question has a "Yes" of its own. Their "No" is the same for all.
            name = f"{way[-2]}: Yes" if way[-1] == "Yes" else way[-1]
            if name in tried or name in leave:
                continue
            take_back()
            _show(page, path)
            before = None
            if all(_tap(page, kind) for kind in way[:-1]):
                before = _double_tap(page, way[-1], f"{path}: {' > '.join(way)}")
            if before is not None:
                tried.add(name)
                if len(page.evaluate("watch.outcome()")["dialogs"]) > len(before):
                    ways[:0] = [[*way, kind] for kind in page.evaluate("watch.kinds()")]
        take_back()
    page.context.close()
    return tried


def _show(page, path):
    # Opening a card's page is a deed, which has just been undone.
    if path.startswith("/c/") or not page.evaluate("(path) => window.watch?.startAgain?.(path)", path):
        page.goto(path)
    _settle(page)


def _settle(page):
    def words():
        try:
            return page.evaluate("watch.wordsIfQuiet()")
        except Exception as error:
            if "context was destroyed" not in str(error):
                raise
            return None

    raw = [line for line in until(words, "the page to be redrawn").splitlines() if RAW.search(line)]
    assert not raw, f"{page.url} shows something raw"


def _tap(page, kind):
    if spot := page.evaluate("(kind) => watch.aim(kind)", kind):
        page.mouse.click(*spot)
        _settle(page)
    return spot


def _double_tap(page, kind, what):
    """Returns the dialogs that were open before, or None if there is no such button."""
    dialogs = page.evaluate("watch.outcome()")["dialogs"]
    if not (spot := _tap(page, kind)):
        return None
    once = (page.url, page.evaluate("(watch.tapAt += 275, watch.outcome())"))
    page.mouse.click(*spot)
    _settle(page)
    twice = (page.url, page.evaluate("watch.outcome()"))
    assert twice == once, f"The second tap counted, for {what}: {once} became {twice}"
    return dialogs
