// Showing the chosen units and the headings, and folding the rest. Only what differs is touched.
const HIDDEN = "onbeforematch" in document.body ? "until-found" : "";
let folds = new Map(); // A run's first unit -> { run, gap, button, home }

function showUnits(chosen, best) {
  const isChosen = new Set(chosen), isBest = new Set(best);
  for (const unit of units) {
    setClass(unit, "in", isChosen.has(unit));
    setClass(unit, "best", isBest.has(unit));
    unit.kept = unit.in || unit.block.kind === "heading";
    setShown(unit, unit.kept || unit.opened);
  }
  for (const block of blocks) setShown(block, block.units.some((unit) => unit.shown));
  for (const chunk of chunks.values()) {
    chunk.visible = chunk.blocks.flatMap((block) => (block.shown ? block.units.filter((unit) => unit.shown) : []));
    setShown(chunk, chunk.visible.length > 0);
    estimateHeight(chunk);
  }
  dimBareHeadings();
  showFolds();
}

/** A heading is grey while nothing under it is shown. */
function dimBareHeadings() {
  let below = null; // The next block of text that is shown.
  for (const block of blocks.toReversed()) {
    if (block.kind !== "heading") below = block.shown ? block : below;
    else setClass(block, "bare", below?.source !== block.source || block.section.some((name, depth) => name !== below.section[depth]));
  }
}

function setClass(part, name, on) {
  if (Boolean(part[name]) !== on) part.element.classList.toggle(name, on);
  part[name] = on;
}

function setShown(part, shown) {
  if (part.shown === shown) return;
  part.shown = shown;
  shown ? part.element.removeAttribute("hidden") : part.element.setAttribute("hidden", HIDDEN);
}

/** The room that a chunk takes until the browser has laid it out. */
function estimateHeight(chunk) {
  const characters = chunk.visible.reduce((sum, unit) => sum + unit.text.length, 0);
  const lines = Math.round(characters / 75) + chunk.blocks.filter((block) => block.shown).length;
  if (chunk.lines !== lines) chunk.element.style.containIntrinsicHeight = `auto ${(chunk.lines = lines) * 1.9}rem`;
}

function foldedRuns() {
  const runs = [];
  for (const unit of units) {
    if (unit.kept) continue;
    const last = runs.at(-1)?.at(-1);
    if (last?.at !== unit.at - 1 || last.opened !== unit.opened || last.block.source !== unit.block.source) runs.push([]);
    runs.at(-1).push(unit);
  }
  return runs;
}

function showFolds() {
  const old = folds;
  folds = new Map(foldedRuns().map((run) => [run[0], Object.assign(old.get(run[0]) ?? newFold(), { run })]));
  for (const [first, { gap }] of old) if (!folds.has(first)) gap.remove();
  for (const fold of folds.values()) {
    placeFold(fold);
    labelFold(fold);
  }
}

function newFold() {
  const fold = { gap: create("span", { className: "gap" }), button: create("button", { className: "fold" }) };
  fold.gap.append(fold.button);
  fold.button.onclick = () => setOpened(fold.run, !fold.run[0].opened);
  return fold;
}

/** A fold trails the text before it, so that it takes no line of its own. */
function placeFold(fold) {
  const [first] = fold.run, before = units[first.at - 1];
  const opens = !before || before.block.isTitle || before.block.source !== first.block.source;
  const home = opens ? "opening" : before.shown ? "after" : "before";
  if (fold.home === home) return;
  fold.home = home;
  if (opens) $(`d${first.block.source}`).querySelector(".opening").append(fold.gap);
  else if (before.shown) before.block.kind === "row" ? before.element.lastChild.append(fold.gap) : before.element.after(fold.gap);
  else first.block.kind === "row" ? first.element.firstChild.prepend(fold.gap) : first.element.before(fold.gap);
}

function labelFold(fold) {
  const { run, button } = fold, { opened } = run[0];
  if (fold.length === run.length && fold.opened === opened) return;
  Object.assign(fold, { length: run.length, opened });
  const count = (kind) => run.filter((unit) => unit.block.kind === kind).length;
  const code = count("code"), rows = count("row"), sentences = run.length - code - rows;
  const short = [sentences && (fold.home === "opening" ? plural(sentences, "sentence") : number(sentences)), code && "code", rows && "table"].filter(Boolean).join(" · ");
  const long = [sentences && plural(sentences, "sentence"), code && plural(code, "code block"), rows && plural(rows, "table row")];
  button.dataset.label = opened ? "−" : `+${sentences ? "" : " "}${short}`;
  button.title = `${opened ? "Hide" : "Show"} ${long.filter(Boolean).join(", ")}`;
  button.setAttribute("aria-label", button.title);
  button.setAttribute("aria-expanded", opened);
}

function setOpened(run, opened) {
  for (const unit of run) unit.opened = opened;
  render();
}

function reveal(unit) {
  if (!unit.shown) setOpened([...folds.values()].find(({ run }) => unit.at <= run.at(-1).at).run, true);
}

// The browser's find names the match's unit, or its block if the match is a speaker or a number.
document.addEventListener("beforematch", ({ target }) => {
  const part = unitOf(target) ?? blocks.find((block) => block.element === target)?.units[0];
  if (part) reveal(part);
});
