"""Double-taps each kind of button on a game's pages, and fails if the second tap does anything.

    assert "confirm" in check_double_taps(browser, hub, "ana", ["/"])

The second tap comes once the page has been redrawn, and is dated 275 ms after the first. That is what a
finger meets on the quickest hub, however slow the machine that runs the test.
"""

from tests.hubs import Api, viewer
from tests.parts import until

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
  let answeredAt;
  document.addEventListener("pfahler:answer", () => {
    watch.isBehind = true;
    answeredAt = performance.now();
  });
  document.addEventListener("pfahler:drawn", ({ detail }) => {
    if (detail.askedAt >= answeredAt) watch.isBehind = false;
  });

  const dialogs = () => [...document.querySelectorAll("dialog[open]")];
  const kindOf = (button) => {
    const data = { ...button.form?.dataset, ...button.dataset };
    const action = [button, button.form].map((e) => JSON.parse(e?.dataset.do ?? "{}").do).find(Boolean);
    return action ?? (data.to ?? data.load)?.replace(/(.)\/[^/]*$/, "$1/…") ?? button.innerText.trim();
  };
  const buttons = () =>
    [...(dialogs().at(-1) ?? document).querySelectorAll("button:enabled")].filter(
      (button) => button.checkVisibility() && !button.matches("#dock *, .account *, [data-repeats]"),
    );
  watch.kinds = () => [...new Set(buttons().map(kindOf))];
  watch.outcome = () => ({ asked: watch.asked, dialogs: dialogs().map((dialog) => dialog.id) });
  watch.isQuiet = () => !watch.pending && !watch.isBehind && !document.querySelector("[aria-busy]");
  watch.aim = async (kind) => {
    await document.fonts.ready;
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


def check_double_taps(browser, hub, who, paths, leave=(), phone=None):
    """Try each page as `who`, with the dialogs that it opens. Returns the kinds of button that were tried.

    A kind is a button's action, or else its route or its words; those in `leave` are not pressed.
    What each tap adds to the journal is undone before the next, so every button meets the same game.
    """
    page = browser.open(hub.link(viewer(who)), phone=who != "gm" if phone is None else phone, hasty=True)
    page.context.add_init_script(WATCH)
    master, tried = Api(hub.url, hub.token(viewer("gm"))), set()
    for path in paths:
        _show(page, path)
        ways = [[kind] for kind in page.evaluate("watch.kinds()")]
        while ways:
            way = ways.pop(0)
            # Every question has a "Yes" of its own.
            name = f"{way[-2]}: Yes" if way[-1] == "Yes" else way[-1]
            if name in tried or name in leave:
                continue
            known = len(master.journal())
            _show(page, path)
            before = None
            if all(_tap(page, kind) for kind in way[:-1]):
                before = _double_tap(page, way[-1], f"{who} on {path}: {' > '.join(way)}")
            if before is not None:
                tried.add(name)
                if len(page.evaluate("watch.outcome()")["dialogs"]) > len(before):
                    ways[:0] = [[*way, kind] for kind in page.evaluate("watch.kinds()")]
            for entry in reversed(master.journal()[known:]):
                if entry["input"]["do"] != "undo":
                    master.do("undo", line=entry["line"])
    page.context.close()
    return tried


def _show(page, path):
    page.goto(path)
    _settle(page)


def _settle(page):
    def is_quiet():
        try:
            return page.evaluate("document.readyState === 'complete' && watch.isQuiet()")
        except Exception as error:
            if "context was destroyed" not in str(error):
                raise
            return False

    until(is_quiet, "the page to be redrawn")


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
    assert twice == once, f"The second tap counted, for {what}"
    return dialogs
