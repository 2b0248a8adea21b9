// When the learner last downloaded their work, and whether there is any since.

// Sites on one host share their storage.
const KEY = `sandlab-downloads ${location.pathname.replace(/[^/]*$/, "")}`;
// What sandlab writes by itself. A notebook counts once it is typed in, and not for being opened.
const NO_WORK = /(^|\/)(\.|__pycache__)|^my_\w+\.py$|\.(zip|ipynb)$/i;

/** @typedef {{downloaded?: number, hasNewWork?: boolean}} Standing */

export class Downloads {
  #show;

  /** @param {any} contents @param {(standing: Standing) => void} show */
  constructor(contents, show) {
    this.#show = show;
    const noteWork = () => this.update({ hasNewWork: true });
    addEventListener("sandlab-typed", noteWork);
    addEventListener("storage", () => show(this.standing)); // from another tab
    contents.fileChanged.connect((/** @type {any} */ _, /** @type {any} */ { newValue }) => {
      if (newValue?.path && newValue.type !== "directory" && !NO_WORK.test(newValue.path)) noteWork();
    });
    // Answers may be older than this record.
    if (!("hasNewWork" in this.standing)) contents.get("answers").then(noteWork, () => {});
    show(this.standing);
  }

  /** @returns {Standing} */
  get standing() {
    try {
      return JSON.parse(localStorage.getItem(KEY) ?? "{}");
    } catch {
      return {}; // The bar says already that nothing can be stored here.
    }
  }

  /** @param {Standing} change */
  update(change) {
    const standing = { ...this.standing, ...change };
    this.#show(standing);
    try {
      localStorage.setItem(KEY, JSON.stringify(standing));
    } catch (error) {
      console.warn(error);
    }
  }
}
