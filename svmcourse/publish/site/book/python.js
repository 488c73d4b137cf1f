// A page's one Python, joined to ipywidgets' own manager.
import pinned from "./pinned.js";
import { StoredRecord } from "./stored.js";

const here = (path) => new URL(path, import.meta.url).href;
const amd = (...names) => new Promise((done, fail) => requirejs(names, (...modules) => done(modules), fail));

function loadScript(path) {
  const script = Object.assign(document.createElement("script"), { src: here(path) });
  return new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
}

/** The libraries, all downloaded at once. They register with RequireJS, which must therefore run first. */
async function libraries() {
  const { requirejs: loader, ...others } = pinned.scripts;
  if (!window.requirejs) await loadScript(loader);
  const paths = Object.entries(others).map(([name, path]) => [name, here(path).replace(/\.js$/, "")]);
  requirejs.config({ paths: Object.fromEntries(paths), waitSeconds: 0 });
  try {
    return await amd(...Object.keys(others));
  } catch (error) {
    Object.keys(others).forEach((name) => requirejs.defined(name) || requirejs.undef(name)); // for another try
    throw error;
  }
}

/** A notebook marks formulas with dollars, and the book's MathJax looks for brackets. */
function typeset(element) {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    text.data = text.data.replace(/\$\$([^$]+)\$\$/g, "\\[$1\\]").replace(/\$([^$]+)\$/g, "\\($1\\)");
  }
  MathJax.startup.promise.then(() => MathJax.typesetPromise([element]));
}

/** A link to a notebook leads to its page, in another tab so that the questions stay as they are. */
const linkedToPages = (html) => html.replace(/href="(\w+)\.ipynb/g, 'target="_blank" href="$1.html');

const announce = () => dispatchEvent(new Event("svm-recorded")); // for returning.js, which ticks exercises

export class Python {
  #worker = new Worker(here(`worker.js?${pinned.runtime}`));
  #waiting = new Map(); // each request's id, and the functions that settle it
  #requests = 0;
  #comms = new Map();
  #manager;
  #record;
  #inTurn; // settles when all that the worker has sent is dealt with

  /** `unsaved` is called if the record of progress cannot be stored. */
  constructor(unsaved) {
    this.unsaved = unsaved;
    const broken = new Promise((_, fail) => (this.#worker.onerror = fail));
    this.#worker.onmessage = ({ data }) =>
      (this.#inTurn = this.#inTurn.then(() => this.#receive(data)).catch(console.error));
    const connected = this.#connect();
    this.#inTurn = connected.catch(() => {});
    this.ready = Promise.race([Promise.all([connected, this.#ask({})]), broken]);
    this.ready.then(
      () => addEventListener("focus", async () => this.#ask({ record: await this.#stored() })),
      () => this.#worker.terminate(),
    );
  }

  /** Run a cell, and show its widget in `element`. */
  async show(code, element) {
    await this.ready;
    const model = await this.#manager.get_model(await this.#ask({ run: code, record: await this.#stored() }));
    await this.#manager.display_view(this.#manager.create_view(model), element);
  }

  async #connect() {
    const [, { marked }, localforage] = await libraries();
    const [{ HTMLManager }] = await amd("@jupyter-widgets/html-manager");
    const [anywidget] = await this.#anywidget();
    MathJax.Hub = { Queue() {} }; // ipywidgets gives its labels to MathJax 2. None that shows has a formula
    this.#record = new StoredRecord(localforage);
    this.#manager = new HTMLManager({ loader: async () => anywidget });
    // This adds ipywidgets' styles to the page. As in JupyterLab they must come before the course's, which refine them.
    await this.#manager.loadClass("BoxModel", "@jupyter-widgets/controls", "2.0.0");
    this.#manager.renderMime = this.#manager.renderMime.clone({
      markdownParser: { render: async (text) => linkedToPages(marked(text)) },
      latexTypesetter: { typeset },
    });
  }

  /** It needs the manager's modules, so it comes after them. */
  #anywidget() {
    requirejs.undef("anywidget");
    requirejs.config({ paths: { anywidget: here(pinned.anywidget).replace(/\.js$/, "") } });
    return amd("anywidget");
  }

  async #stored() {
    await this.#inTurn; // so that it holds what this page has recorded
    return this.#record.read().catch(() => (this.unsaved(), {}));
  }

  #ask(request, id = ++this.#requests) {
    this.#worker.postMessage({ id, ...request });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async #receive({ id, result, error, record, text, widget, buffers }) {
    if (record) return this.#record.save(record, text).then(announce, this.unsaved);
    if (widget) return this.#deliver({ ...JSON.parse(widget), buffers });
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    error ? reject(new Error(error)) : resolve(result);
  }

  async #deliver(message) {
    const id = message.content.comm_id;
    if (message.type === "comm_open") return this.#manager.handle_comm_open(this.#comm(id), message);
    await this.#comms.get(id)?.[message.type]?.(message);
    if (message.type === "comm_close") this.#comms.delete(id);
  }

  /** What ipywidgets expects of a kernel's comm. It holds back a widget's next change until Python is idle. */
  #comm(comm_id) {
    const handlers = {};
    this.#comms.set(comm_id, handlers);
    const send = (data, callbacks) => {
      const id = ++this.#requests;
      const header = { msg_id: String(id) };
      const idle = { content: { execution_state: "idle" }, parent_header: header };
      const widget = JSON.stringify({ header, content: { comm_id, data }, buffers: [] });
      this.#ask({ widget }, id).finally(() => callbacks?.iopub?.status?.(idle));
      return header.msg_id;
    };
    return {
      comm_id,
      send,
      close() {},
      on_msg: (handler) => (handlers.comm_msg = handler),
      on_close: (handler) => (handlers.comm_close = handler),
    };
  }
}
