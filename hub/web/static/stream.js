// One stream for all of a browser's tabs, since a browser allows only six connections to the hub.
// A visible tab holds it, and passes on what it hears. Plain HTTP has no Web Locks, so the tabs agree by
// message: one that wants the stream asks first, and of two that hold one the later gives way.

// The hub pings every 3 s. A phone that walks out of range gets no error, only silence.
const SILENCE_MS = 8000;
const HOLDER_SILENCE_MS = 5000;
const ANSWER_MS = 100;

export class SharedStream {
  #tabs;
  #source = null;
  #rank = 0;
  #state = null;
  #isFollowing = false;
  #timer;
  #page;

  /** `page` has `mayHold()`, `onState(state)` and `onLost()`. */
  constructor(viewer, page) {
    this.#page = page;
    // Where there is no such channel, each visible tab has a stream of its own.
    this.#tabs = globalThis.BroadcastChannel && new BroadcastChannel(`pfahler ${viewer}`);
    this.#tabs?.addEventListener("message", ({ data }) => this.#hearTab(data));
  }

  get isOpen() {
    return this.#source !== null || this.#isFollowing;
  }

  /** Follows the tab that holds the stream. If none answers, opens it, provided that this page may. */
  join() {
    if (this.#source) return;
    this.#isFollowing = false;
    this.#tabs?.postMessage({ isAsking: true });
    this.#after(ANSWER_MS * (1 + Math.random()), () => this.#page.mayHold() && this.#open());
  }

  /** Gives the stream up. `why` is "left" if another tab should take it at once, "failed" or "lost". */
  leave(why = "left") {
    if (!this.#source) return;
    this.#close();
    this.#tabs?.postMessage({ why });
  }

  #after(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }

  #open() {
    this.#rank = Date.now() + Math.random();
    this.#source = new EventSource("/api/stream?brief=1");
    this.#source.onmessage = ({ data }) => {
      this.#state = JSON.parse(data);
      this.#passOn(this.#state);
      this.#page.onState(this.#state);
    };
    this.#source.addEventListener("ping", () => this.#passOn());
    // Polling takes over, tells a lost link from a revoked sign-in, and opens the stream again.
    this.#source.onerror = () => this.leave("failed");
    this.#passOn();
  }

  #close() {
    clearTimeout(this.#timer);
    this.#source.close();
    this.#source = this.#state = null;
  }

  #passOn(state) {
    this.#tabs?.postMessage({ rank: this.#rank, state });
    this.#after(SILENCE_MS, () => {
      this.leave("lost");
      this.#page.onLost();
    });
  }

  #hearTab({ isAsking, why, rank, state }) {
    if (this.#source) {
      if (why) return;
      if (isAsking || rank > this.#rank)
        return this.#tabs.postMessage({ rank: this.#rank, state: this.#state });
      this.#close();
    }
    if (why) {
      this.#isFollowing = false;
      clearTimeout(this.#timer);
      if (why === "lost") this.#page.onLost();
      if (why === "left" && this.#page.mayHold()) this.join();
    } else if (!isAsking) {
      this.#isFollowing = true;
      // The holder may be frozen or killed with no last word.
      this.#after(HOLDER_SILENCE_MS, () => this.join());
      if (state) this.#page.onState(state);
    }
  }
}
