"use strict";
const $ = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const slider = $("slider"), map = $("map"), why = $("why");

const sentences = [...document.querySelectorAll(".s")].map((element, place) => ({
  element,
  place,
  block: element.parentElement,
  rank: Number(element.dataset.rank),
  score: Number(element.dataset.score),
  length: element.textContent.split(" ").length,
  inLayer: element.classList.contains("in"),
  opened: false, // By the reader, through its fold.
}));
const byElement = new Map(sentences.map((sentence) => [sentence.element, sentence]));
const blocks = [...new Set(sentences.map((sentence) => sentence.block))];
const startsSource = (s) => s.block.previousElementSibling?.matches(".source") && s.block !== sentences[s.place - 1]?.block;
for (const sentence of sentences) sentence.startsSource = startsSource(sentence);
let folds = new Map(); // A run's first sentence -> { button, run }
let visible = [], current = null, asked = null;

// Layers and folds

/** Which sentences stay unfolded: those in the layer, the title, and the headings over them. */
function markKept() {
  let needsHeading = false;
  for (const sentence of [...sentences].reverse()) {
    const heading = sentence.block.className === "heading";
    sentence.kept = sentence.inLayer || sentence.block.tagName === "H1" || (heading && needsHeading);
    if (!heading) needsHeading ||= sentence.inLayer;
    if (sentence.startsSource || (heading && sentence.block !== sentences[sentence.place - 1]?.block)) needsHeading = false;
  }
}

function foldedRuns() {
  const runs = [];
  for (const sentence of sentences.filter((s) => !s.kept)) {
    if (runs.at(-1)?.at(-1).place !== sentence.place - 1 || sentence.startsSource) runs.push([]);
    runs.at(-1).push(sentence);
  }
  return runs;
}

/** A fold trails the text before it, so that it takes no line of its own. */
function placeFold(button, run) {
  const [first] = run, before = sentences[first.place - 1];
  const trails = before && !first.startsSource && before.block.tagName !== "H1";
  if (!button.isConnected) trails ? before.element.after(button.parentElement) : first.element.before(button.parentElement);
  const label = first.opened ? "−" : `+${number(run.length)}`;
  if (button.dataset.label === label) return;
  button.dataset.label = label;
  button.title = button.ariaLabel = `${first.opened ? "Hide" : "Show"} ${plural(run.length, "sentence")}`;
  button.ariaExpanded = first.opened;
}

function newFold(first) {
  const button = create("span", { className: "gap" }).appendChild(create("button", { className: "fold" }));
  button.onclick = () => setOpened(folds.get(first).run, !first.opened);
  return button;
}

/** Bring the page in line with the state, touching only what differs. */
function render() {
  markKept();
  const old = folds;
  folds = new Map(foldedRuns().map((run) => [run[0], { run, button: old.get(run[0])?.button ?? newFold(run[0]) }]));
  for (const [first, { button }] of old) if (!folds.has(first)) button.parentElement.remove();
  for (const { button, run } of folds.values()) placeFold(button, run);

  visible = sentences.filter((sentence) => sentence.kept || sentence.opened);
  const used = new Set([...visible.map((s) => s.block), ...[...folds.values()].map((f) => f.button.closest(".gap").parentElement)]);
  for (const block of blocks) block.toggleAttribute("hidden", !used.has(block));
  for (const { element, kept, opened, inLayer } of sentences) {
    element.toggleAttribute("hidden", !kept && !opened);
    element.classList.toggle("in", inLayer);
  }
  if (asked?.element.hidden) explain(null);
  if (!current || current.element.hidden) makeCurrent(visible.find((sentence) => sentence.inLayer));

  const layer = sentences.filter((sentence) => sentence.inLayer);
  const words = plural(layer.reduce((sum, sentence) => sum + sentence.length, 0), "word");
  $("count").textContent = number(layer.length);
  $("words").textContent = words;
  slider.ariaValueText = `${plural(layer.length, "sentence")}, ${words}`;
  drawMap();
}

function setOpened(run, opened) {
  for (const sentence of run) sentence.opened = opened;
  render();
}

function setLayer(count) {
  slider.value = count; // The slider clamps it.
  count = slider.valueAsNumber;
  for (const sentence of sentences) Object.assign(sentence, { inLayer: sentence.rank <= count, opened: false });
  // Hold the reader's place: the nearest sentence that stays keeps its height on the screen.
  const staying = scrollY > 0 ? visible.filter((sentence) => sentence.inLayer) : [];
  const anchor = staying[firstBelow(staying, $("controls").offsetHeight)] ?? staying.at(-1);
  const top = anchor && box(anchor).top;
  render();
  if (anchor) scrollBy(0, box(anchor).top - top);
}

const box = (sentence) => sentence.element.getBoundingClientRect();

/** The place in `list` of the first sentence that ends below this height on the screen. */
function firstBelow(list, height) {
  let low = 0, high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (box(list[middle]).bottom > height) high = middle;
    else low = middle + 1;
  }
  return low;
}

// One sentence

function makeCurrent(sentence) {
  current?.element.removeAttribute("tabindex");
  current = sentence;
  current?.element.setAttribute("tabindex", 0);
}

function goTo(sentence, block = "nearest") {
  if (sentence.element.hidden) setOpened([...folds.values()].find(({ run }) => run.includes(sentence)).run, true);
  makeCurrent(sentence);
  sentence.element.focus({ preventScroll: true });
  sentence.element.scrollIntoView({ block });
}

function step(by) {
  const onIt = document.activeElement === current?.element;
  const place = onIt ? visible.indexOf(current) + by : firstBelow(visible, $("controls").offsetHeight);
  if (!visible[place]) return;
  if (asked) explain(visible[place]);
  goTo(visible[place]);
}

function explain(sentence) {
  for (const element of document.querySelectorAll(".asked, .tied")) element.classList.remove("asked", "tied");
  asked = sentence;
  why.hidden = !sentence;
  if (!sentence) return;
  const { words, ties, topic, place } = sentence.element.dataset;
  const tied = ties.split(" ").map((index) => $(`s${index}`)).filter(Boolean);
  sentence.element.classList.add("asked");
  for (const element of tied) element.classList.add("tied");
  why.dataset.topic = topic;
  $("why-rank").textContent = `Rank ${number(sentence.rank)} of ${number(sentences.length)}`;
  const weight = `${(sentence.score * sentences.length).toFixed(1)}× the mean score`;
  $("why-facts").textContent = place ? `${weight} · ${place}` : weight;
  fill($("why-words"), words.split(" ").filter(Boolean).map((textContent) => create("span", { textContent })));
  fill($("why-ties"), tied.map(tieButton));
}

function fill(element, children) {
  element.replaceChildren(...children);
  element.parentElement.hidden = !children.length;
}

function tieButton(element) {
  const button = create("button"), text = element.textContent;
  button.textContent = text.length > 110 ? `${text.slice(0, 100).replace(/\s\S*$/, "")} …` : text;
  Object.assign(button.dataset, { rank: element.dataset.rank, topic: element.dataset.topic });
  button.onclick = () => ask(byElement.get(element));
  return button;
}

function ask(sentence) {
  explain(sentence);
  goTo(sentence);
}

function close() {
  const sentence = asked;
  explain(null);
  sentence?.element.focus({ preventScroll: true });
}

// The map: a bar for each sentence, as long as its score. In a long document a bar is the best of its stretch.

function drawMap() {
  const width = map.clientWidth, height = map.clientHeight, pen = map.getContext("2d");
  [map.width, map.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(map), rows = Math.min(sentences.length, Math.floor(height / 3)), pitch = height / rows;
  const rowOf = (sentence) => Math.floor((sentence.place * rows) / sentences.length);
  const first = visible[firstBelow(visible, $("controls").offsetHeight)];
  const last = visible[firstBelow(visible, innerHeight)] ?? sentences.at(-1);
  pen.fillStyle = style.getPropertyValue("--wash");
  if (first) pen.fillRect(0, rowOf(first) * pitch, width, (rowOf(last) + 1 - rowOf(first)) * pitch);

  const bars = [], most = sentences.reduce((score, sentence) => Math.max(score, sentence.score), 0);
  for (const sentence of sentences) if (!(bars[rowOf(sentence)]?.rank < sentence.rank)) bars[rowOf(sentence)] = sentence;
  const margin = width > 20 ? 5 : 2, thickness = Math.min(pitch * 0.67, 7);
  bars.forEach((sentence, row) => {
    pen.fillStyle = getComputedStyle(sentence.element).getPropertyValue("--topic");
    pen.globalAlpha = sentence.inLayer ? 1 : 0.25;
    const length = Math.max(2, ((width - 2 * margin) * sentence.score) / most);
    pen.fillRect(margin, (row + 0.5) * pitch - thickness / 2, length, thickness);
  });
  map.onclick = (event) => goTo(bars[Math.min(rows - 1, Math.floor(event.offsetY / pitch))], "center");
}

// Events

slider.oninput = () => setLayer(slider.valueAsNumber);
$("less").onclick = () => setLayer(slider.valueAsNumber - 1);
$("more").onclick = () => setLayer(slider.valueAsNumber + 1);
$("close").onclick = close;
onscroll = onresize = matchMedia("(prefers-color-scheme: dark)").onchange = drawMap;

document.querySelector("main").onclick = ({ target }) => {
  const sentence = byElement.get(target);
  if (sentence && getSelection().isCollapsed) sentence === asked ? close() : ask(sentence);
  if (target.id === "all-topics") for (const button of $("topics").children) button.hidden = button === target;
  if (target.matches("#topics [data-topic]")) {
    const topic = target.ariaPressed === "true" ? null : target.dataset.topic;
    for (const button of $("topics").querySelectorAll("[data-topic]")) button.ariaPressed = button.dataset.topic === topic;
    for (const { element } of sentences) element.classList.toggle("marked", element.dataset.topic === topic);
  }
};

onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key } = event, sentence = byElement.get(event.target);
  if (key === "+" || key === "=") $("more").click();
  else if (key === "-") $("less").click();
  else if (/^\d$/.test(key)) setLayer(Math.ceil((sentences.length * (Number(key) || 10)) / 10));
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "Escape") close();
  else if (key === "Enter" && sentence) {
    ask(sentence);
    why.focus();
  } else return;
  event.preventDefault();
};

if (sentences.length) {
  document.body.classList.add("live");
  for (const id of ["controls", "map", "keys"]) $(id).hidden = false;
  render();
}
