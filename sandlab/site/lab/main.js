// The site's JupyterLab extension: it joins the kernels, the files and the bar above the notebooks.

import { Bar } from "./bar.js";
import { serveDrive, storageTrouble } from "./drive.js";
import { Watchdog } from "./watchdog.js";

/** @param {(name: string) => Promise<any>} load */
export async function makePlugin(load) {
  const names = ["@jupyterlite/services", "@jupyterlite/apputils", "@lumino/widgets"];
  const [services, apputils, lumino] = await Promise.all(names.map(load));
  const markup = await (await fetch(new URL("bar.html", import.meta.url))).text();

  /** @param {any} app @param {any} specs @param {any} client @param {any} serviceWorker */
  function activate(app, specs, client, serviceWorker) {
    const { contents } = app.serviceManager;
    const bar = new Bar(app, markup);
    app.shell.add(new lumino.Widget({ node: bar.node }), "top", { rank: 2000 });

    const watchdog = new Watchdog((kernel, isStuck) => bar.showStuck(kernel, isStuck));
    /** @type {Map<string, number>} when Interrupt was last pressed, for each kernel */
    const interrupts = new Map();
    const interrupt = client.interrupt.bind(client);
    client.interrupt = (/** @type {string} */ kernel) => {
      interrupts.set(kernel, Date.now());
      bar.expectStop(kernel, () => interrupts.has(kernel));
      return interrupt(kernel);
    };
    serveDrive(services.DriveContentsProcessor, contents, {
      interrupted: (kernel) => interrupts.delete(kernel),
      stuck: () => watchdog.stuckSteps(),
    });
    const checked = storageTrouble(contents, serviceWorker).then((why) => bar.showStorage(why));

    /** JupyterLite's kernel, once the files can be reached. @param {any} create @param {any} options */
    async function startKernel(create, options) {
      await checked;
      const kernel = await create(options);
      const { id, _worker: worker } = kernel;
      kernel.ready.then(
        () => worker.postMessage({ sandlab: "start", kernel: id }),
        (/** @type {unknown} */ why) => kernel.isDisposed || bar.showNoPython(why),
      );
      worker.addEventListener("message", (/** @type {MessageEvent} */ { data }) => {
        if (data?.sandlab === "step") watchdog.hear(id, data.about);
        if (data?.sandlab === "download") bar.downloadFile(data.about);
      });
      const execute = kernel.executeRequest.bind(kernel);
      kernel.executeRequest = (/** @type {any} */ cell) => {
        interrupts.delete(id); // A press while nothing ran is not for this cell.
        return execute(cell).finally(() => interrupts.delete(id));
      };
      kernel.disposed.connect(() => watchdog.lose(id));
      return kernel;
    }

    // It takes the name that it has on a laptop, so the same notebooks open in both places.
    function rename() {
      const spec = specs.specs?.kernelspecs.python;
      if (!spec) return;
      const create = specs.factories.get("python");
      specs._specs.delete("python");
      specs.register({
        spec: { ...spec, name: "python3", display_name: "Python 3 (sandlab)" },
        create: (/** @type {any} */ options) => startKernel(create, options),
      });
    }
    specs.changed.connect(rename);
    rename();
  }

  const requires = [services.IKernelSpecs, services.IKernelClient, apputils.IServiceWorkerManager];
  return { id: "sandlab:site", autoStart: true, requires, activate };
}
