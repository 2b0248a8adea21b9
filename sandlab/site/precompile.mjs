// Runs precompile.py in Pyodide, under Node.js, with the site's packages in place.

import { readFileSync } from "node:fs";

const [pyodideUrl, packages, compiled, place] = process.argv.slice(2);
const { loadPyodide } = await import(pyodideUrl);
const pyodide = await loadPyodide();
pyodide.mountNodeFS(place, packages);
pyodide.mountNodeFS("/compiled", compiled);
pyodide.registerJsModule("sandlab_page", {});
try {
  pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(String(error));
  process.exit(1);
}
process.exit(0);
