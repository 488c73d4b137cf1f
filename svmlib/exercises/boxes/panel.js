// Looks after a panel of stock widgets. It follows life.js, and knows nothing about the questions.

// The outputs from the line that says to run the cell down to the panel's own.
function stillOutputs(root) {
  const outputs = [];
  for (let output = root.closest(".jp-OutputArea-child"); (output = output?.previousElementSibling); ) {
    outputs.push(output);
    if (output.querySelector(".svm-wake")) return outputs;
  }
  return [];
}

// A box sends its text when it changes, and a tap on a button does not always leave the box first.
function sendTyping(root, box = document.activeElement) {
  if (root.contains(box) && box.type === "text") box.dispatchEvent(new Event("change", { bubbles: true }));
}

// ipywidgets has no setting for these. A phone would otherwise "correct" sqrt.
function describe(root) {
  for (const remark of root.querySelectorAll(".svm-remark")) remark.ariaLive = "polite";
  for (const box of root.querySelectorAll("input[type=text]"))
    Object.assign(box, { spellcheck: false, autocapitalize: "none", autocomplete: "off" });
}

function adopt(root, life, signal) {
  const still = stillOutputs(root);
  const show = () => {
    const live = life.alive && !signal.aborted && !root.matches(".jupyter-widgets-disconnected");
    root.classList.toggle("svm-hidden", !live);
    still.forEach((output) => output.classList.toggle("svm-hidden", live));
    describe(root);
  };
  const changes = new MutationObserver(show);
  changes.observe(root, { subtree: true, childList: true, attributeFilter: ["class"] });
  life.addEventListener("change", show, { signal });
  signal.addEventListener("abort", () => (changes.disconnect(), show()));
  show();
  containKeys(root, signal);
  const enter = (event) => {
    if (event.key !== "Enter" || leavesWidget(event) || event.target.matches("button, a, summary")) return;
    if (!event.repeat) root.querySelector(".svm-default")?.click();
  };
  root.addEventListener("keydown", enter, { signal, capture: true }); // a box keeps its keys to itself
  root.addEventListener("click", () => sendTyping(root), { signal, capture: true });
  // The browser sees no change if the text is back to what it was, but another text may have been sent since.
  root.addEventListener("focusout", (event) => sendTyping(root, event.target), { signal });
}

function timeLeft(deadline) {
  const minutes = Math.ceil((deadline - Date.now() / 1000) / 60);
  return minutes > 0 ? `${minutes} min left` : "Time is up";
}

function render(model, el, life) {
  el.classList.add("svm-clock");
  let root = null;
  const tick = () => {
    const text = model.get("deadline") ? timeLeft(model.get("deadline")) : "";
    if (el.textContent !== text) el.textContent = text;
    if (text && root) sendTyping(root); // so that a paper keeps an answer whose box was never left
  };
  const clock = setInterval(tick, 1000);
  model.on("change:deadline", tick);

  // The view has a width once it is on the page.
  const removal = new AbortController();
  const watcher = new ResizeObserver(() => {
    if (!root && el.isConnected && (root = el.closest(".svm-boxes"))) adopt(root, life, removal.signal);
  });
  watcher.observe(el);

  // Whatever had the focus is about to go, and the notebook would take the next key for a command.
  model.on("msg:custom", (message) => {
    if (!root?.contains(document.activeElement) && document.activeElement !== document.body) return;
    root?.focus({ preventScroll: true });
    if (message === "to the top") el.scrollIntoView({ block: "nearest" });
  });
  return () => (clearInterval(clock), watcher.disconnect(), removal.abort());
}

export default () => {
  let life;
  return {
    initialize: ({ model }) => (life = watchKernel(model)).stop,
    render: ({ model, el }) => render(model, el, life),
  };
};
