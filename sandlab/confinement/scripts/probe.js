// What confined code tries under Deno before the first submission. All of it must be refused.

/** @param {{private: string, port: number, variable: string}} probe @param {string} image */
export async function whatGetsThrough({ private: path, port, variable }, image) {
  const attempts = {
    "reading a file": () => Deno.readFileSync(path),
    "reading the cache": () => Deno.statSync(image),
    "writing a file": () => Deno.writeTextFileSync(path, "changed"),
    "deleting a file": () => Deno.removeSync(path),
    "the network": () => Deno.connect({ hostname: "127.0.0.1", port }),
    "the environment": () => Deno.env.get(variable),
    "starting a process": () => new Deno.Command(Deno.execPath(), { args: ["-V"] }).outputSync(),
    "keeping something": () => localStorage.setItem("probe", "kept"),
  };
  const through = [];
  for (const [name, attempt] of Object.entries(attempts)) {
    try {
      await attempt();
      through.push(name);
    } catch {
      // It was refused, as it should be.
    }
  }
  return through;
}
