// Remembering the step of a check that hung its kernel, so that the next kernel leaves it out.
//
// No alarm reaches one long call into C. So a check names each step to the page before it takes it,
// and a step that goes silent is written down, until the kernel is heard from again.

const KEY = `sandlab-stuck-1 ${new URL(".", import.meta.url).pathname}`; // 1 is its format.
const NOTE_MS = 1500;
const TELL_MS = 7000;
const MOST_KEPT = 200;

/** @returns {string[]} */
const read = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");
/** @param {string[]} steps */
const write = (steps) => localStorage.setItem(KEY, JSON.stringify(steps.slice(-MOST_KEPT)));

export class Watchdog {
  /** @type {Map<string, {step: string, heardAt: number, isNoted: boolean, isTold: boolean}>} */
  #running = new Map();
  #onStuck;

  /** @param {(kernel: string, isStuck: boolean) => void} onStuck */
  constructor(onStuck) {
    this.#onStuck = onStuck;
    setInterval(() => this.#look(), NOTE_MS / 5);
  }

  /** The kernel is alive, and in this step or, with "", in none. @param {string} kernel @param {string} step */
  hear(kernel, step) {
    const before = this.#running.get(kernel);
    if (before?.isNoted) write(read().filter((noted) => noted !== before.step));
    if (before?.isTold) this.#onStuck(kernel, false);
    if (step) this.#running.set(kernel, { step, heardAt: Date.now(), isNoted: false, isTold: false });
    else this.#running.delete(kernel);
  }

  /** The kernel has been ended. What was written down for it stays. @param {string} kernel */
  lose(kernel) {
    this.#running.delete(kernel);
    this.#onStuck(kernel, false);
  }

  /** Those that no kernel came back from. */
  stuckSteps() {
    const running = [...this.#running.values()].map(({ step }) => step);
    return read().filter((step) => !running.includes(step));
  }

  #look() {
    for (const [kernel, state] of this.#running) {
      const silence = Date.now() - state.heardAt;
      if (silence > NOTE_MS && !state.isNoted) write([...read(), state.step]);
      if (silence > TELL_MS && !state.isTold) this.#onStuck(kernel, true);
      state.isNoted ||= silence > NOTE_MS;
      state.isTold ||= silence > TELL_MS;
    }
  }
}
