// What JupyterLite's kernel loads in place of Pyodide: Pyodide itself, with the course in it.

import { adoptDrive } from "./drive.js";
import { limitTheStack, unpack } from "./python.js";
import { Signals } from "./signals.js";

const plainFetch = self.fetch.bind(self);

/** Large files are zipped ahead, since a plain host would send them whole. @param {string} url @param {string} type */
async function fetchZipped(url, type) {
  const response = await plainFetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} could not be loaded.`);
  const unzipped = response.body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped, { headers: { "Content-Type": type } });
}

/** @param {any} options */
export async function loadPyodide({ archiveURL, ...options }) {
  // With this, a cell that sleeps would let other code run in the middle of it, on another stack.
  Reflect.deleteProperty(WebAssembly, "Suspending");
  const wasm = new URL("pyodide.asm.wasm", import.meta.url).href;
  self.fetch = (address, ...rest) =>
    String(address) === wasm ? fetchZipped(`${wasm}.bin`, "application/wasm") : plainFetch(address, ...rest);
  const runtime = import(new URL("pyodide.mjs", import.meta.url).href);
  const [pyodide, archive] = await Promise.all([
    runtime.then((module) => module.loadPyodide({ ...options, packages: [] })),
    fetchZipped(archiveURL, "application/octet-stream").then((response) => response.arrayBuffer()),
  ]);
  self.fetch = plainFetch;
  unpack(pyodide.FS, new Uint8Array(archive));

  let kernel = "";
  const drive = adoptDrive(pyodide);
  const signals = new Signals(pyodide, () => drive.ask("interrupted", kernel));
  pyodide.registerJsModule("sandlab_page", {
    set_alarm: (/** @type {number} */ seconds) => signals.setAlarm(seconds),
    reaches_files: () => drive.isReached(),
    stuck_steps: () => drive.ask("stuck", kernel) ?? [],
    tell: (/** @type {string} */ news, /** @type {string} */ about) =>
      self.postMessage({ sandlab: news, about }),
  });
  // The page sends this once the kernel is ready, ahead of any cell.
  self.addEventListener("message", ({ data }) => {
    if (data?.sandlab !== "start") return;
    kernel = data.kernel;
    pyodide.pyimport("sandlab.site.kernel").start();
    limitTheStack(pyodide._module);
  });
  return pyodide;
}
