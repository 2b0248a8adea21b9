// Fills the browser's cache with the kernel's files, while the visitor plays.
// One at a time, so that leaving the page wastes little.

(async () => {
  for (const address of JSON.parse(document.getElementById("ahead")?.textContent ?? "[]")) {
    await (await fetch(address, { priority: "low" })).blob();
  }
})().catch(() => console.info("The course will load its files when it starts."));
