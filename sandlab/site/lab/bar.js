// The bar beside JupyterLab's menus: where the work lives, how to get it out, and what is wrong.

import { Downloads } from "./downloads.js";
import { downloadFile, downloadWork, restoreWork } from "./work.js";

const STOP_MS = 4000;

export class Bar {
  node = document.createElement("div");
  #app;
  #stuckKernel = "";

  /** @param {any} app @param {string} markup that of bar.html */
  constructor(app, markup) {
    this.#app = app;
    this.node.id = "sandlab-bar";
    this.node.innerHTML = markup;
    // The top panel would clip them.
    document.body.append(...this.node.querySelectorAll("dialog"));

    const picker = /** @type {HTMLInputElement} */ (this.#find("picker"));
    this.#on("where", "click", () => this.#show("about"));
    const downloads = new Downloads(app.serviceManager.contents, (standing) => this.#showDownloads(standing));
    this.#on("download", "click", async () => {
      await downloadWork(app);
      downloads.update({ downloaded: Date.now(), hasNewWork: false });
    });
    this.#on("restore", "click", () => {
      if (app.shell.currentWidget?.content?.activeCell) picker.click();
      else this.#show("no-notebook");
    });
    this.#on("picker", "change", async () => {
      const [file] = picker.files ?? [];
      picker.value = "";
      if (!file) return;
      const { hasNewWork = false, downloaded = file.lastModified } = downloads.standing;
      await restoreWork(app, file);
      downloads.update({ hasNewWork, downloaded }); // What came from a download needs no other.
    });
    this.#on("restart", "click", async () => {
      const panels = [...app.shell.widgets("main")].map((widget) => widget.sessionContext);
      await panels.find((context) => context?.session?.kernel?.id === this.#stuckKernel)?.restartKernel();
    });
  }

  /** @param {string} name */
  #find(name) {
    const selector = `#sandlab-${name}`;
    return /** @type {HTMLElement} */ (this.node.querySelector(selector) ?? document.querySelector(selector));
  }

  /** @param {string} name @param {string} event @param {() => unknown} action */
  #on(name, event, action) {
    this.#find(name).addEventListener(event, () => this.#attempt(action));
  }

  /** @param {() => unknown} action */
  async #attempt(action) {
    try {
      await action();
    } catch (error) {
      this.#show("failed", error);
    }
  }

  /** @param {string} name @param {unknown} [cause] */
  #show(name, cause) {
    const dialog = /** @type {HTMLDialogElement} */ (this.#find(name));
    dialog.querySelector("samp")?.replaceChildren(String(cause).slice(-300));
    if (!dialog.open) dialog.showModal();
  }

  /** @param {import("./downloads.js").Standing} standing */
  #showDownloads({ downloaded, hasNewWork }) {
    const when = new Date(downloaded ?? 0).toLocaleString([], {
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
    });
    const last = downloaded ? `Last download: ${when}` : "No download yet";
    this.#find("where").textContent = `${hasNewWork ? "New work to download" : "Saved only in this browser"}. ${last}`;
    this.node.dataset.newWork = String(Boolean(hasNewWork));
  }

  /** @param {string} trouble "" if answers can be saved */
  showStorage(trouble) {
    this.node.dataset.storage = trouble ? "broken" : "working";
    if (trouble) {
      this.#on("broken", "click", () => this.#show(trouble));
      return this.#show(trouble);
    }
    navigator.storage?.persist?.().then((isKept) => (this.#find("about").dataset.kept = String(isKept)));
  }

  /** @param {unknown} cause */
  showNoPython(cause) {
    this.#show("no-python", cause);
  }

  /** @param {string} kernel @param {boolean} isStuck */
  showStuck(kernel, isStuck) {
    if (isStuck) {
      this.#stuckKernel = kernel;
      this.#show("stuck");
    } else if (kernel === this.#stuckKernel) {
      /** @type {HTMLDialogElement} */ (this.#find("stuck")).close();
    }
  }

  /** Interrupt has been pressed. @param {string} kernel @param {() => boolean} isUnheard */
  expectStop(kernel, isUnheard) {
    setTimeout(() => isUnheard() && this.showStuck(kernel, true), STOP_MS);
  }

  /** @param {string} path */
  downloadFile(path) {
    this.#attempt(() => downloadFile(this.#app.serviceManager.contents, path));
  }
}
