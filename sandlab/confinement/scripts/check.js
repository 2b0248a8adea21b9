// One check: read the request, restore Python from its image, give up every permission, and run.

import { limitTheStack } from "../../site/worker/python.js";
import { newClock } from "./clock.js";
import { whatGetsThrough } from "./probe.js";
import { restorePython } from "./python.js";

const NEWLINE = 10;

function readRequest() {
  const decoder = new TextDecoder();
  const chunk = new Uint8Array(2 ** 16);
  let text = "";
  for (;;) {
    const size = Deno.stdin.readSync(chunk);
    if (!size) Deno.exit(0);
    text += decoder.decode(chunk.subarray(0, size));
    if (chunk[size - 1] === NEWLINE) return JSON.parse(text);
  }
}

/** @param {string} line */
function write(line) {
  const bytes = new TextEncoder().encode(line);
  for (let at = 0; at < bytes.length; ) at += Deno.stdout.writeSync(bytes.subarray(at));
}

/** In a thread of its own, it ends the process when whoever asked has gone, even if Python is stuck. */
async function lifeline() {
  await Deno.stdin.read(new Uint8Array(1));
  Deno.kill(Deno.pid, "SIGKILL");
}

const request = readRequest();
new Worker(`data:text/javascript,(${lifeline})()`, { type: "module" });
const pyodide = await restorePython(request.runtime, request.image);
Deno.permissions.revokeSync({ name: "read" });

if (request.probe) request.probe = await whatGetsThrough(request.probe, request.image);
const worker = pyodide.pyimport("sandlab.confinement.deno_worker");
limitTheStack(pyodide._module);
worker.main(JSON.stringify(request), write, newClock(pyodide));
Deno.exit(0);
