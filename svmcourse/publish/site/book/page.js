// Makes a spot of the book live when it is tapped. Nothing more is fetched until then.
import { Python } from "./python.js";

const LOADING = "Loading Python. You can read on meanwhile.";
const FAILED = "Python could not be loaded. Check your connection, and tap here to try again.";
const UNSAVED = "This browser cannot store your progress, so it will be lost when you leave the page.";
const prepared = new WeakMap(); // each spot's widget, once it is being drawn
const further = new Set(document.querySelectorAll(".svm-figure")); // each is prepared unasked only once
let python;

function warnOfLoss() {
  const warning = Object.assign(document.createElement("p"), { className: "svm-unsaved", role: "alert" });
  if (!document.querySelector(".svm-unsaved")) document.body.appendChild(warning).textContent = UNSAVED;
}

function thePython() {
  if (!python) (python = new Python(warnOfLoss)).ready.catch(() => (python = null));
  return python;
}

/** Wait until a widget has drawn itself, and has its final size. */
async function drawn(element) {
  const frame = () => new Promise(requestAnimationFrame);
  const complete = () => element.querySelector(".svm-live img, .svm-clock");
  let height;
  do {
    height = element.offsetHeight;
    await Promise.allSettled([...element.querySelectorAll("img")].map((image) => image.decode()));
    await MathJax.whenReady(frame);
    await frame();
  } while (!complete() || height !== element.offsetHeight);
}

/** A spot grows downwards. But if the reader has gone on to the text below it, that text stays in its place. */
function withoutJumping(spot, movedOn, change) {
  const edge = movedOn && spot.getBoundingClientRect().bottom < innerHeight / 2 ? "bottom" : "top";
  const before = spot.getBoundingClientRect()[edge];
  change();
  scrollBy({ top: spot.getBoundingClientRect()[edge] - before, behavior: "instant" });
}

/** Draw a spot's widget out of sight. If that fails, the next call tries again. */
function prepare(spot) {
  const draw = async () => {
    const live = spot.appendChild(Object.assign(document.createElement("div"), { className: "svm-waking" }));
    try {
      await thePython().show(spot.dataset.code, live);
      await drawn(live);
      return live;
    } catch (error) {
      live.remove();
      prepared.delete(spot);
      throw error;
    }
  };
  if (!prepared.has(spot)) prepared.set(spot, draw());
  return prepared.get(spot);
}

function inSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Once one figure is live, Python prepares the others, when the reader has left that one or reached them. */
function prepareFurtherFigures() {
  const live = [...document.querySelectorAll(".svm-awake .svm-picture")];
  for (const spot of live.length ? further : []) {
    if (live.some(inSight) && !inSight(spot)) continue;
    further.delete(spot);
    prepare(spot).catch(console.error);
  }
}

async function wake(spot, button) {
  if (spot.ariaBusy === "true") return;
  const [resting, tappedAt] = [spot.firstElementChild, spot.getBoundingClientRect().top];
  [spot.ariaBusy, button.textContent] = ["true", LOADING];
  try {
    const live = await prepare(spot);
    const focused = document.activeElement === button;
    withoutJumping(spot, spot.getBoundingClientRect().top < tappedAt - 1, () => {
      resting.remove();
      live.className = "svm-awake";
    });
    if (focused) live.firstElementChild.focus({ preventScroll: true });
  } catch (error) {
    console.error(error);
    button.textContent = FAILED;
  }
  spot.ariaBusy = "false";
  prepareFurtherFigures();
}

addEventListener("scroll", prepareFurtherFigures, { passive: true });
document.querySelector("article").addEventListener("click", (event) => {
  const spot = event.target.closest(".svm-offer, .svm-figure .cell_output a")?.closest(".svm-spot");
  if (!spot) return;
  event.preventDefault(); // a picture is a link to its file
  wake(spot, spot.querySelector(".svm-offer"));
});
