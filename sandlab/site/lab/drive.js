// The page's side of the learner's files. worker/drive.js is the kernel's.

const RELOADED = "sandlab-reloaded";
const CONTROL_MS = 5000;
const FOLDER = 0o40777;
const FILE = 0o100666;

/** @param {any} error */
function errorCode(error) {
  if (error?.name === "QuotaExceededError") return "ENOSPC";
  return error?.response?.status === 404 ? "ENOENT" : "EIO";
}

/**
 * Answer the kernels. As JupyterLite has it, a request that fails is never answered, and Python hangs.
 * @param {any} Processor @param {any} contents
 * @param {Record<string, (kernel: string) => unknown>} questions those that are about no file
 */
export function serveDrive(Processor, contents, questions) {
  const process = Processor.prototype.processDriveRequest;
  Processor.prototype.processDriveRequest = async function (/** @type {any} */ request) {
    const { method, path, kernel, sandlab } = request;
    if (!sandlab) return process.call(this, request);
    try {
      if (method in questions) return { value: questions[method](kernel) };
      if (method === "readdir") return await listing(path);
      return { value: await process.call(this, request) };
    } catch (error) {
      return { error: errorCode(error) };
    }
  };

  /** A folder's names, and with them all that `stat` would ask of each. @param {string} path */
  async function listing(path) {
    const models = /** @type {any[]} */ ((await contents.get(path, { content: true })).content);
    const more = models.map(({ path, type, size, last_modified: time }) => {
      const lookup = { ok: true, mode: type === "directory" ? FOLDER : FILE };
      const getattr = { dev: 1, nlink: 1, uid: 0, gid: 0, rdev: 0, size, atime: time, mtime: time, ctime: time };
      return [path, { lookup: { value: lookup }, getattr: { value: getattr } }];
    });
    return { value: models.map((model) => model.name), more };
  }

  const news = new BroadcastChannel("sandlab-files");
  contents.fileChanged.connect((/** @type {any} */ _, /** @type {any} */ { oldValue, newValue }) => {
    for (const model of [oldValue, newValue]) if (model?.path) news.postMessage(model.path);
  });
}

/**
 * Why nothing can be saved here, if so.
 * @param {any} contents @param {any} manager of JupyterLite's service worker, which carries each request
 * @returns {Promise<"" | "no-storage" | "no-worker">}
 */
export async function storageTrouble(contents, manager) {
  try {
    const counters = await contents.defaultDrive.counters;
    await counters.setItem("sandlab", 0);
  } catch {
    return "no-storage";
  }
  const workers = navigator.serviceWorker;
  if (!workers || !(await manager.ready.then(() => true, () => false))) return "no-worker";
  const isControlled = await new Promise((resolve) => {
    if (workers.controller) resolve(true);
    workers.addEventListener("controllerchange", () => resolve(true));
    workers.ready.then(() => setTimeout(resolve, CONTROL_MS / 5, false));
    setTimeout(resolve, CONTROL_MS * 6, false);
  });
  // A hard refresh goes round the service worker. An ordinary one brings it back.
  if (!isControlled && !sessionStorage.getItem(RELOADED)) {
    sessionStorage.setItem(RELOADED, "yes");
    location.reload();
    await new Promise((resolve) => setTimeout(resolve, CONTROL_MS));
  }
  sessionStorage.removeItem(RELOADED);
  return isControlled ? "" : "no-worker";
}
