// Calls kernel.js's `sweep` on four NumPy arrays. Pyodide takes this file's value: the function.

/** @type {(loop: any, ...values: any[]) => [why: number, where: number]} */
// oxlint-disable-next-line no-unused-expressions
(loop, ...values) => {
  // The views are taken afresh for each call, since Python's memory moves when it grows.
  const buffers = values.slice(0, 4).map((array) => array.getBuffer("i32"));
  try {
    return loop.sweep(...buffers.map((buffer) => buffer.data), ...values.slice(4));
  } finally {
    for (const buffer of buffers) buffer.release();
  }
};
