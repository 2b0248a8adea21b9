// Getting a learner's work out of the browser, and back in.

import { zip } from "./zip.js";

const MARKER = "sandlab-workspace.toml";
const ZIP_NAME = "my-sandlab.zip";

/** @param {{format: string, content: any}} model */
function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
}

/** @param {Blob} blob @param {string} name */
function offer(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {any} contents @param {string} path */
export async function downloadFile(contents, path) {
  const model = await contents.get(path, { content: true });
  offer(new Blob([bytesOf(model)]), model.name);
}

/** All that this browser keeps, as a workspace in a zip. Other zips are left out. @param {any} app */
export async function downloadWork(app) {
  const { contents } = app.serviceManager;
  for (const widget of app.shell.widgets("main")) {
    // What has only been typed is worth having, but a full disk must not stop the download.
    if (widget.context?.model.dirty) await widget.context.save().catch(console.warn);
  }
  const models = new Map([[MARKER, await contents.get(MARKER, { content: true })]]);
  await (await contents.defaultDrive.storage).iterate((/** @type {any} */ model, /** @type {string} */ path) => {
    if (model.type !== "directory" && !/(^|\/)(\.|__pycache__)|\.zip$/i.test(path)) models.set(path, model);
  });
  const files = [...models].map(([name, model]) => ({
    name,
    bytes: bytesOf(model),
    time: new Date(Math.max(Date.parse(model.last_modified), Date.UTC(1981))),
  }));
  offer(zip(files), ZIP_NAME);
}

/** Copy a zip in, under a name that is free, and run `%restore` in a new cell. @param {any} app @param {File} file */
export async function restoreWork(app, file) {
  const { contents } = app.serviceManager;
  const panel = app.shell.currentWidget;
  const taken = (await contents.get("", { content: true })).content.map((/** @type {any} */ model) => model.name);
  let number = 1;
  while (taken.includes(`restored-${number}.zip`)) number++;
  const name = `restored-${number}.zip`;
  const content = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  await contents.save(name, { type: "file", format: "base64", content });
  await panel.sessionContext.ready;
  await app.commands.execute("notebook:insert-cell-below");
  panel.content.activeCell.model.sharedModel.setSource(`%restore ${name}`);
  await app.commands.execute("notebook:run-cell");
}
