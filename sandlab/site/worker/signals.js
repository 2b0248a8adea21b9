// Time limits, the Interrupt button and a limit on memory, for a Python that has no system under it.
//
// Every few instructions, Pyodide reads element 0 of its "interrupt buffer", and raises that signal.
// Ours is a getter that looks at the clock, so it needs no shared memory and no special headers.

const SIGINT = 2;
const SIGALRM = 14;
const LOOK_MS = 500; // how often a busy kernel asks whether Interrupt has been pressed
const MOST_BYTES = 768 * 2 ** 20; // for the whole kernel, while code runs under a time limit

export class Signals {
  #interval = 0;
  #ringAt = Infinity;
  #lookAt = Infinity;

  /** @param {any} pyodide @param {() => boolean} isInterrupted */
  constructor(pyodide, isInterrupted) {
    const due = () => {
      const now = Date.now();
      if (now >= this.#ringAt) {
        this.#ringAt = now + this.#interval;
        return SIGALRM;
      }
      if (now < this.#lookAt) return 0;
      this.#lookAt = now + LOOK_MS;
      return isInterrupted() ? SIGINT : 0;
    };
    pyodide.setInterruptBuffer(Object.defineProperty({}, 0, { get: due, set() {} }));
    // This runs only between cells and frames, so a kernel that is not held up never asks.
    setInterval(() => (this.#lookAt = Date.now() + LOOK_MS), LOOK_MS / 2);

    // Python takes a heap that will not grow for a MemoryError.
    const { grow } = WebAssembly.Memory.prototype;
    const isLimited = () => this.#interval > 0;
    WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
      const size = this.buffer.byteLength + pages * 2 ** 16;
      if (isLimited() && size > MOST_BYTES) throw new RangeError("Too much memory.");
      return grow.call(this, pages);
    };
  }

  /** Ring every so many seconds, or with 0 never. Returns the setting before. @param {number} seconds */
  setAlarm(seconds) {
    const before = this.#interval / 1000;
    this.#interval = seconds * 1000;
    this.#ringAt = seconds ? Date.now() + this.#interval : Infinity;
    return before;
  }
}
