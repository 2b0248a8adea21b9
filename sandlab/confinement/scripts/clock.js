// The alarm and the processor time that Python's time limits go by.

import process from "node:process";
import { Signals } from "../../site/worker/signals.js";

const FRESH_MS = 10; // Python asks the time at every call, and the system is slow to answer.

/** @param {any} pyodide */
export function newClock(pyodide) {
  const signals = new Signals(pyodide, () => false);
  let askedAt = 0;
  let seconds = 0;
  return {
    setAlarm: (/** @type {number} */ every) => signals.setAlarm(every),
    processorTime() {
      if (Math.abs(Date.now() - askedAt) >= FRESH_MS) {
        const { user, system } = process.threadCpuUsage();
        askedAt = Date.now();
        seconds = (user + system) / 1e6;
      }
      return seconds;
    },
  };
}
