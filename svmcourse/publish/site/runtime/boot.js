// Starts Python in a worker, for the book and for JupyterLite.
const NAMED_BY_CONTENT = /-[0-9a-f]{12}\.zip$|\/pyodide\.asm\.wasm$/; // the folder has Pyodide's version

/** Keep using stored archives, even if a release has given them new dates. Rejects when a download fails. */
function watchDownloads() {
  const plainFetch = self.fetch;
  return new Promise((_, fail) => {
    self.fetch = (address, options) => {
      if (!NAMED_BY_CONTENT.test(address)) return plainFetch(address, options);
      const ask = (cache) => plainFetch(address, { ...options, cache });
      const afresh = () => ask("reload");
      const reply = ask("force-cache").then((stored) => (stored.ok ? stored : afresh()), afresh);
      reply.then((it) => (it.ok ? it.clone().blob() : Promise.reject(`${address}: ${it.status}`))).catch(fail);
      return reply;
    };
  });
}

/** Pyodide for the "book" or a "notebook", with the import hook that fetches whatever else is asked for. */
async function startPython(indexURL, start) {
  const failure = watchDownloads(); // Pyodide would wait for ever
  // A cached lock file could name archives that a new release has replaced.
  const published = await fetch(`${indexURL}pyodide-lock.json`, { cache: "no-cache" });
  const lock = await published.clone().json();
  const lockFileURL = URL.createObjectURL(await published.blob());
  importScripts(`${indexURL}pyodide.js`); // which puts the real loadPyodide in the place of the one below
  const [stdLibURL, packages] = [indexURL + lock.standard_library, [start, "course"]];
  const pyodide = await Promise.race([loadPyodide({ indexURL, lockFileURL, stdLibURL, packages }), failure]);
  const kernel = pyodide.pyimport("svmcourse.publish.site.runtime.kernel");
  kernel.prepare_imports(indexURL, pyodide.toPy(lock.imports[start]));
  return pyodide;
}

// JupyterLite takes this file for Pyodide's own, so that the course is ready before the first cell.
self.loadPyodide = async ({ indexURL }) => {
  try {
    const pyodide = await startPython(indexURL, "notebook");
    pyodide.pyimport("svmcourse.publish.site.runtime.kernel").start();
    return pyodide;
  } catch (error) {
    new BroadcastChannel("svm-live").postMessage(String(error)); // JupyterLite would wait for ever
    throw error;
  }
};
