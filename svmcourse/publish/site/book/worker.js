// Passes messages between a page of the book and runtime/page.py. The query names the runtime's folder.
const indexURL = new URL(`../${location.search.slice(1)}/`, location.href).href;
const known = {}; // the text of each file of the record, as the page last heard of it
const started = start();

async function start() {
  const boot = `${indexURL}boot.js`;
  await (await fetch(boot, { cache: "no-cache" })).blob(); // a cached one may not suit this release's archives
  importScripts(boot);
  const pyodide = await startPython(indexURL, "book");
  const post = (text, buffers) => postMessage({ widget: text, buffers: buffers.toJs({ create_pyproxies: false }) });
  return { files: pyodide.FS, page: pyodide.pyimport("svmcourse.publish.site.runtime.page").Page(post) };
}

function reportRecord(files) {
  for (const path of Object.keys(known)) {
    const text = files.readFile(path, { encoding: "utf8" });
    if (text !== known[path]) postMessage({ record: path, text: (known[path] = text) });
  }
}

function serve({ files, page }, { run, widget, record = {} }) {
  for (const [path, text] of Object.entries(record)) files.writeFile(path, (known[path] = text));
  const result = run ? page.run(run) : widget && page.receive(widget);
  reportRecord(files);
  return result;
}

onmessage = ({ data }) =>
  started
    .then((python) => serve(python, data))
    .then(
      (result) => postMessage({ id: data.id, result }),
      (error) => postMessage({ id: data.id, error: String(error) }),
    );
