// Opens what a link names, and keeps the bar true of the notebook in front.
import { say } from "./bar.js";
import { editions, isOutdated, update } from "./editions.js";
import { onlyAddToRecords, showPasses } from "./passes.js";
import { forgetLink, keepPlaces, lastUsed, scrollTo } from "./places.js";
import { saveAll, saveDocuments } from "./saving.js";
import { exists, joinOutputs, serveFiles } from "./storage.js";
import { download, explainWorkbooks, receiveUploads } from "./transfers.js";

const { need } = window._JUPYTERLAB["svm-live"];
const { IDocumentWidgetOpener } = await need("@jupyterlab/docmanager");
const { INotebookTracker, NotebookActions } = await need("@jupyterlab/notebook");
const { ITableOfContentsTracker } = await need("@jupyterlab/toc");
const { IServiceWorkerManager } = await need("@jupyterlite/server");
const LONG = 20_000; // milliseconds for which a cell runs before the bar offers a restart
const NARROW = 1100; // pixels; on a narrower screen the file list would squeeze the explorers

const isExplorer = (cell) => cell.model.toJSON().outputs?.some((out) => JSON.stringify(out).includes("svm-still"));

/** Open the link's notebook, or else the last one used, or else the first chapter at its playground. */
async function follow(app, link) {
  const [first] = Object.keys(await editions);
  const last = lastUsed();
  const path = link.get("path") ?? (last && (await exists(app.serviceManager.contents, last)) ? last : first);
  const panel = await app.commands.execute("docmanager:open", { path });
  if (innerWidth < NARROW) app.restored.then(() => app.shell.collapseLeft());
  if (!panel?.content.widgets) return;
  await panel.revealed;
  await panel.context.ready;
  await app.restored;
  // JupyterLab takes whatever last had the focus to be in front. A notebook cannot take it until it is
  // laid out, which in a background tab may be much later.
  app.shell.activateById(panel.id);
  while (!panel.isVisible && !panel.isDisposed) await new Promise(requestAnimationFrame);
  panel.node.tabIndex = -1;
  panel.node.focus();
  if (link.has("heading")) panel.setFragment(link.get("heading"));
  const notebook = panel.content;
  const linked = notebook.widgets.find((cell) => cell.model.id === link.get("cell"));
  if (linked) {
    notebook.activeCellIndex = notebook.widgets.indexOf(linked);
    showWithItsTask(panel, notebook.activeCellIndex);
    if (!isExplorer(linked)) offerCellsAbove(app, panel, linked);
  }
  const cell = linked ?? (path === first ? notebook.widgets.find(isExplorer) : null);
  const wake = cell && isExplorer(cell);
  await started(panel); // until then the still picture stays
  if (wake && !cell.isDisposed && cell.model.executionState !== "running")
    await NotebookActions.runCells(notebook, [cell], panel.sessionContext);
}

function showWithItsTask(panel, k) {
  const [above, cell] = [panel.content.widgets[k - 1], panel.content.widgets[k]];
  scrollTo(panel, above?.model.sharedModel.source.startsWith("### Exercise") ? above : cell);
}

/** Only an explorer holds its own imports. The others are not run unasked, as one may be an endless loop. */
function offerCellsAbove(app, panel, cell) {
  const { content: notebook, sessionContext } = panel;
  const { id } = cell.model; // another tab's edit would replace the cell
  const withdraw = () => {
    app.shell.currentChanged.disconnect(offer);
    say("above");
  };
  const run = async () => {
    withdraw();
    const k = notebook.widgets.findIndex((cell) => cell.model.id === id);
    const ran = await NotebookActions.runCells(notebook, notebook.widgets.slice(0, k + 1), sessionContext);
    if (ran && notebook.activeCellIndex === k) showWithItsTask(panel, k); // JupyterLab has scrolled meanwhile
  };
  const offer = () => {
    const inFront = app.shell.currentWidget === panel;
    say("above", inFront && "This cell may need the cells above it.", { "Run all up to here": run, "Not now": withdraw });
  };
  app.shell.currentChanged.connect(offer);
  offer();
}

/** Make the bar's buttons and its link to the book work, and links that are opened in a new tab. */
function connectControls(app, notebooks) {
  const [button, run, book] = ["download", "run", "book"].map((id) => document.getElementById(`svm-${id}`));
  const inFront = () => app.shell.currentWidget?.context ?? notebooks.currentWidget?.context;
  const enable = () => {
    button.disabled = !inFront();
    run.disabled = !notebooks.has(app.shell.currentWidget ?? {});
  };
  app.shell.currentChanged.connect(enable);
  notebooks.currentChanged.connect(enable);
  button.onclick = () => download(app.serviceManager.contents, inFront());
  run.onclick = () => app.commands.execute("notebook:run-cell");
  book.onclick = async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await saveAll();
    location.assign(book.href);
  };
  // JupyterLab points a link to another notebook at that file's JSON, and only a plain click opens it.
  const mend = ({ target }) => {
    const link = target.closest?.("a[data-commandlinker-args]");
    const { path, id } = JSON.parse(link?.dataset.commandlinkerArgs ?? "{}");
    if (path?.endsWith(".ipynb")) link.href = `?${new URLSearchParams(id ? { path, heading: id } : { path })}`;
  };
  addEventListener("pointerdown", mend, true);
}

async function started({ sessionContext }) {
  await sessionContext.ready;
  await sessionContext.session?.kernel?.info;
}

/** Say when the Python of the notebook in front is loading, or has been busy for long. */
function watchPython(app, notebooks) {
  const restart = { "Restart Python": () => app.commands.execute("notebook:restart-kernel") };
  const stuck = () =>
    say("busy", "Python is still busy, and cannot be interrupted. If it is in an endless loop, restart it.", restart);
  const busy = () => notebooks.currentWidget?.sessionContext.session?.kernel?.status === "busy";
  let timer;
  const show = () => {
    const session = notebooks.currentWidget?.sessionContext;
    const status = session?.session?.kernel?.status;
    const loading = session && !session.hasNoKernel && !["idle", "busy"].includes(status);
    say("loading", loading && "Python is loading. You can read on meanwhile, and cells will run when it is ready.");
    say("busy");
    clearTimeout(timer);
    if (busy()) timer = setTimeout(stuck, LONG);
  };
  notebooks.currentChanged.connect(show);
  notebooks.widgetAdded.connect((_, { sessionContext }) => {
    for (const signal of [sessionContext.statusChanged, sessionContext.kernelChanged])
      signal.connect(() => sessionContext === notebooks.currentWidget?.sessionContext && show());
  });
  app.commands.commandExecuted.connect((_, { id }) => id.includes("interrupt") && busy() && stuck());
  new BroadcastChannel("svm-live").onmessage = () =>
    say("failure", "Python could not be loaded. Check your connection. Your work is kept.", {
      Reload: () => location.reload(),
    });
}

async function describe(app, notebooks) {
  const context = notebooks.currentWidget?.context;
  await context?.ready;
  if (context?.isDisposed) return;
  const outdated = context && (await isOutdated(context.path, context.model.getMetadata("svm_course")));
  say("edition", outdated && "There is a newer edition of this notebook.", {
    "Update and keep my work": () => update(app).then(() => describe(app, notebooks)),
  });
  if (!context) return;
  const page = context.path in (await editions) ? context.path.replace(/ipynb$/, "html") : "index.html";
  document.getElementById("svm-book").href = `../../${page}`;
}

export default {
  id: "svm-live:plugin",
  autoStart: true,
  requires: [INotebookTracker, ITableOfContentsTracker, IServiceWorkerManager, IDocumentWidgetOpener],
  activate(app, notebooks, tablesOfContents, serviceWorker, opener) {
    const { contents } = app.serviceManager;
    receiveUploads(contents);
    onlyAddToRecords(contents);
    explainWorkbooks(app.docRegistry);
    saveDocuments(contents, opener);
    joinOutputs(contents);
    serveFiles(contents, serviceWorker.browsingContextId);
    watchPython(app, notebooks);
    connectControls(app, notebooks);
    keepPlaces(app, notebooks);
    showPasses(contents, notebooks);
    notebooks.widgetAdded.connect((_, panel) => {
      panel.model.metadataChanged.connect(() => describe(app, notebooks)); // an upload may be of another edition
      // JupyterLab waits a second to list new headings, and fails if a cell under one is run before then.
      panel.model.cells.changed.connect(() => tablesOfContents.get(panel)?.refresh());
    });
    notebooks.currentChanged.connect(() => describe(app, notebooks));
    if (!navigator.serviceWorker)
      say("files", "Python cannot read uploaded files here. That needs an https address, and no private window.", {
        OK: () => say("files"),
      });
    app.started.then(() => {
      // As in an installed JupyterLab, an explorer must see a key before the notebook's shortcuts do.
      document.removeEventListener("keydown", app, true);
      document.addEventListener("keydown", app);
      follow(app, window.svmLink).then(forgetLink);
    });
  },
};
