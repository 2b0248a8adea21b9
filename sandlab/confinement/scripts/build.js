// Compiles a runtime's packages, or makes an image. No learner's code runs here.

import { newClock } from "./clock.js";
import { addFiles, startPython } from "./python.js";

const PACKAGES = "/lib/python3.14/site-packages";
// An image cannot hold JavaScript's objects, so this page is Python's own, and is filled in later.
const BLANK_PAGE = `
import sys, types
sys.modules["sandlab_page"] = types.ModuleType("sandlab_page")
sys.modules["sandlab_page"].set_alarm = lambda seconds: 0
`;

const job = JSON.parse(Deno.args[0]);

async function compile() {
  const pyodide = await startPython(job.runtime, {});
  pyodide.mountNodeFS(PACKAGES, job.root + PACKAGES);
  pyodide.mountNodeFS("/compiled", job.compiled);
  pyodide.runPython(`${BLANK_PAGE}
from sandlab.site.precompile import keeping_bytecode
with keeping_bytecode():
    from sandlab.confinement.deno_compiling import import_everything
    import_everything(${JSON.stringify(job.names)})
`);
}

/** Returns whether an image could be made. @param {boolean} withChecks */
async function makeImage(withChecks) {
  const pyodide = await startPython(job.runtime, { _makeSnapshot: true });
  addFiles(pyodide, job.runtime);
  addFiles(pyodide, job.image);
  pyodide.runPython(BLANK_PAGE);
  const worker = pyodide.pyimport("sandlab.confinement.deno_worker");
  const fits = worker.warm_up(job.track, withChecks, newClock(pyodide));
  if (fits) Deno.writeFileSync(`${job.image}/memory.bin`, pyodide.makeMemorySnapshot());
  return fits;
}

try {
  if (job.compiled) await compile();
  else if (!(await makeImage(true))) await makeImage(false);
} catch (error) {
  console.error(String(error));
  Deno.exit(1);
}
Deno.exit(0);
