// MathJax's settings, what must wait for the formulas, and the layout of tables and figures on a phone.
window.MathJax = {
  loader: {
    load: ["input/tex", "output/svg", "a11y/assistive-mml"],
    paths: { fonts: new URL(".", document.currentScript.src).href.slice(0, -1) },
  },
  tex: { displayMath: [["\\[", "\\]"]], processEscapes: false },
  output: { font: "mathjax-tex", displayOverflow: "linebreak", linebreaks: { inline: true } },
  svg: { fontCache: "global" },
  startup: {
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      keepShortFormulasWhole();
      stackWideTables();
      document.addEventListener("toggle", stackWideTables, true); // a folded table has no width
      breakAgainOnResize();
      await returnToHeading();
    },
  },
};

function keepShortFormulasWhole() {
  const SHORT = 18; // ex; about half a line on a phone
  for (const formula of document.querySelectorAll("span.math")) {
    const pieces = [...formula.querySelectorAll("mjx-container > svg")];
    const width = pieces.reduce((sum, piece) => sum + parseFloat(piece.getAttribute("width")), 0);
    if (width >= SHORT) continue;
    formula.classList.add("short");
    const after = formula.nextSibling; // a full stop stays on the formula's line
    if (/^[.,;:?)]/.test(after?.data ?? "")) formula.append(after.splitText(1).previousSibling);
  }
}

// The browser went to the heading before the formulas above it took their size. A search result goes to its passage.
async function returnToHeading() {
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  const section = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  section?.scrollIntoView({ behavior: "instant" });
  const words = new URLSearchParams(location.search).get("mark");
  if (section && words) (await import("./search.js")).showPassage(section, words.split(" "));
}

// Line breaks are chosen for one width, and a phone may be turned.
function breakAgainOnResize() {
  const article = document.querySelector("article");
  let [width, timer] = [article?.clientWidth];
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      if (width === article?.clientWidth) return;
      width = article.clientWidth;
      await MathJax.startup.document.rerenderPromise(MathJax._.core.MathItem.STATE.METRICS);
      stackWideTables();
    }, 300);
  });
}

// A table that holds sentences has no room for columns on a phone. There, book.css stacks the cells of each row.
function labelTablesOfProse() {
  const SENTENCE = 10; // words
  const words = (cell) => cell.textContent.replace(/\\\(.*?\\\)/g, "").match(/\p{L}+/gu)?.length ?? 0;
  for (const table of document.querySelectorAll("article table:has(thead)")) {
    const [head, ...rows] = [...table.rows].map((row) => [...row.cells]);
    const isProse = head.map((_, k) => rows.some((row) => words(row[k]) > SENTENCE));
    if (!isProse.includes(true)) continue;
    table.classList.add("prose");
    // A row's first cell and its sentences explain themselves. Any other cell needs its column's heading.
    for (const row of rows)
      for (const [k, cell] of row.entries())
        if (k && !isProse[k] && !head[k].querySelector(".math")) cell.dataset.column = head[k].textContent;
  }
}

// So is any other table that proves too wide. A heading may be a formula, so each cell gets a copy of its own.
function stackWideTables() {
  for (const table of document.querySelectorAll("article table.table:has(thead):not(.prose, .stacked)")) {
    if (table.parentElement.scrollWidth <= table.parentElement.clientWidth) continue;
    table.classList.add("stacked");
    const [head, ...rows] = [...table.rows].map((row) => [...row.cells]);
    for (const [k, cell] of rows.flatMap((row) => [...row.entries()].slice(1))) {
      const heading = head[k].firstElementChild;
      if (heading && cell.textContent) cell.prepend(Object.assign(heading.cloneNode(true), { className: "column" }));
    }
  }
}

// On a phone a wide figure keeps a size at which its text can be read, and scrolls sideways.
function letWideFiguresScroll() {
  const SINGLE = 540; // pixels; a figure of one panel
  for (const link of document.querySelectorAll(".cell_output > .image-reference")) {
    const width = Number(link.querySelector("img").getAttribute("width"));
    if (width <= SINGLE || link.closest(".svm-figure")) continue; // an explorer lays itself out, once it is live
    const frame = Object.assign(document.createElement("div"), { className: "wide-figure" });
    frame.innerHTML = `<div></div><label>Swipe for the rest, or <input type="checkbox"> shrink it to fit</label>`;
    frame.style.setProperty("--width", `${width}px`);
    link.replaceWith(frame);
    frame.firstChild.append(link);
  }
}

// On a phone the menus are dialogs, which would stay open over the heading that was chosen.
document.addEventListener("click", (event) => event.target.closest("a")?.closest("dialog")?.close());

document.addEventListener("DOMContentLoaded", () => {
  labelTablesOfProse();
  letWideFiguresScroll();
});
