// The learner's files, as Python sees them.
//
// JupyterLite asks the page for every look at a file, which takes milliseconds. So answers are kept
// until any notebook or tab changes that file. lab/drive.js is the page's side.

const READS = ["lookup", "getmode", "getattr", "readdir", "get"];

/** @param {string} path */
const tidy = (path) => path.replace(/^\/+|\/+$/g, "");

/** Call it before JupyterLite mounts its drive. @param {any} pyodide */
export function adoptDrive({ FS, ERRNO_CODES }) {
  /** @type {Map<string, Record<string, any>>} by path, then by method */
  const kept = new Map();
  /** @type {((request: any) => any) | undefined} */
  let send;

  /** @param {string} path */
  function forget(path) {
    for (const other of kept.keys()) {
      if (other === path || other.startsWith(`${path}/`)) kept.delete(other);
    }
    delete kept.get(path.slice(0, Math.max(path.lastIndexOf("/"), 0)))?.readdir;
  }

  /** @param {{method: string, path: string, data?: any}} request */
  function answer(request) {
    const { method, data } = request;
    const path = tidy(request.path);
    let reply;
    if (READS.includes(method)) {
      const known = kept.get(path) ?? {};
      reply = method in known ? known[method] : send?.(request);
      // A reply may bring others with it, for the questions that usually come next.
      if (!reply.error) kept.set(path, { ...known, [method]: { value: reply.value } });
      for (const [other, more] of reply.more ?? []) kept.set(other, { ...kept.get(other), ...more });
    } else {
      forget(path);
      if (data?.newPath) forget(tidy(data.newPath));
      reply = send?.(request);
    }
    if (reply.error) throw new FS.ErrnoError(ERRNO_CODES[reply.error]);
    return structuredClone(reply.value); // JupyterLite changes what it is given.
  }

  const { mount, lookupNode } = FS;
  FS.mount = (/** @type {any} */ drive, /** @type {any[]} */ ...rest) => {
    if (drive.API) {
      const request = drive.API.request.bind(drive.API);
      send = (question) => {
        try {
          return request({ ...question, sandlab: true });
        } catch {
          return { error: "EIO" }; // Any other kind of error would be the end of Python.
        }
      };
      drive.API.request = answer;
      // Emscripten remembers every file that it has seen, even once the page has deleted it.
      FS.lookupNode = (/** @type {any} */ parent, /** @type {string} */ name) => {
        const isGone = parent.mount.type === drive && !drive.API.lookup(`${drive.realPath(parent)}/${name}`).ok;
        if (isGone) throw new FS.ErrnoError(ERRNO_CODES.ENOENT);
        return lookupNode(parent, name);
      };
    }
    return mount(drive, ...rest);
  };
  new BroadcastChannel("sandlab-files").addEventListener("message", ({ data }) => forget(data));

  /** Wait for the page's answer. There is none if it cannot be reached. @param {string} method @param {string} kernel */
  const ask = (method, kernel) => send?.({ method, path: "", kernel }).value;
  return { ask, isReached: () => ask("stuck", "") !== undefined };
}
