// Each page notes where the reader is, and ticks the exercises that they have passed. The front page shows both.
{
  const BOOK = new URL("..", document.currentScript.src);
  const PLACE = `svm-book ${BOOK.pathname}`;
  const EDITOR = new URL("live/lab/index.html", BOOK); // the browser edition, which notes its own last notebook
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function notePlace() {
    const sections = [...document.querySelectorAll("article section")];
    const section = sections.findLast((section) => section.getBoundingClientRect().top < innerHeight / 3) ?? sections[0];
    if (!section) return;
    const named = section.querySelector(":scope > :is(h2, h3)")?.textContent.replace(/#$/, "");
    const page = location.pathname.split("/").pop().replace(/\.html$/, "");
    localStorage.setItem(PLACE, JSON.stringify({ page, id: section.id, heading: named }));
  }

  async function welcomeBack(box) {
    const listed = (page) => document.querySelector(`.contents-by-part a[href="${CSS.escape(page)}.html"]`);
    const say = (...parts) => {
      box.appendChild(make("p")).append(...parts);
      box.hidden = false;
    };
    for (const outdated of document.querySelectorAll("#returning > p, .passed")) outdated.remove();
    const place = JSON.parse(localStorage.getItem(PLACE));
    if (place && listed(place.page)) {
      const textContent = [listed(place.page).textContent, place.heading].filter(Boolean).join(": ");
      say("You were reading ", make("a", { href: `${place.page}.html#${place.id}`, textContent }), ".");
    }
    const notebook = listed(localStorage.getItem(`svm-live ${EDITOR.pathname}`)?.replace(/\.ipynb$/, ""));
    if (notebook) say("Your last notebook was ", make("a", { href: EDITOR, textContent: notebook.textContent }), ".");

    const passed = new Set(await passes());
    const count = (names) => names.filter((name) => passed.has(name)).length;
    const exercises = JSON.parse(box.dataset.exercises);
    for (const [page, names] of Object.entries(exercises)) {
      const done = count(names);
      if (done) listed(page).after(make("span", { className: "passed", textContent: `✓ ${done} of ${names.length}` }));
    }
    const all = [...new Set(Object.values(exercises).flat())]; // the short course repeats some
    const textContent = `${count(all)} of ${all.length} exercises`;
    if (count(all)) say("You have passed ", make("a", { href: "#the-chapters", textContent }), ".");
    const editor = make("a", { href: EDITOR, textContent: "open a notebook" });
    if (count(all)) say("To keep this record, or take it to the installed course, ", editor, " and press Download.");
  }

  async function tickExercises() {
    const exercises = [...document.querySelectorAll("[data-exercise]")];
    const passed = exercises.length ? await passes() : [];
    for (const exercise of exercises)
      exercise.closest("section").classList.toggle("is-passed", passed.includes(exercise.dataset.exercise));
  }

  /** The record that the site's pages and its browser edition share. A book without Python has none. */
  async function passes() {
    if (!document.querySelector(".svm-spot")) return [];
    const load = (path) => import(new URL(`live/book/${path}`, BOOK));
    const [pinned, { StoredRecord }, { PASSES }] = await Promise.all(["pinned.js", "stored.js", "record.js"].map(load));
    await load(pinned.default.scripts.localforage);
    const record = await new StoredRecord(localforage).read().catch(() => ({})); // a browser may refuse to store
    return record[PASSES]?.split(/\s+/) ?? [];
  }

  document.addEventListener("DOMContentLoaded", () => {
    const box = document.getElementById("returning");
    if (box) {
      addEventListener("pageshow", ({ persisted }) => persisted && welcomeBack(box)); // after Back
      return welcomeBack(box);
    }
    if (new URL(".", location).href !== BOOK.href) return; // a page of the manual is not a place in the course
    let timer;
    addEventListener("scroll", () => {
      clearTimeout(timer);
      timer = setTimeout(notePlace, 200);
    });
    notePlace();
    for (const event of ["pageshow", "focus", "svm-recorded"]) addEventListener(event, tickExercises);
  });
}
