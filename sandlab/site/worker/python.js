// Setting Pyodide up, in a browser or under Deno.

const STACK_BYTES = 150_000; // Chromium's ran out at 180,000.

/**
 * Put the archive's files in place. site/runtime.py says how it is laid out.
 * @param {any} FS @param {Uint8Array} bytes
 */
export function unpack(FS, bytes) {
  let at = bytes.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    FS.mkdirTree(`/${name.slice(0, name.lastIndexOf("/"))}`);
    FS.writeFile(`/${name}`, bytes.subarray(at, (at += size)), { canOwn: true });
  }
}

/**
 * The browser's own stack is far smaller than Python believes, and running out of it ends the
 * kernel. So a `__str__` that calls itself has to meet a RecursionError well before that.
 * @param {any} python Pyodide's C functions
 */
export function limitTheStack(python) {
  const start = python._emscripten_stack_get_current() - STACK_BYTES;
  const thread = python._PyThreadState_Get();
  python._PyUnstable_ThreadState_SetStackProtection(thread, start, STACK_BYTES);
}
