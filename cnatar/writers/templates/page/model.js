// The document and what the reader has chosen to see of it. These files make one script, and share its scope.
"use strict";
const $ = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const numbers = new Intl.NumberFormat("en"), number = (value) => numbers.format(value);
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

const data = JSON.parse($("data").textContent);
const units = []; // Sentences, code blocks and table rows, in the page's order.
const chunks = new Map();
const blocks = [...document.querySelectorAll("h1.title, .block")].map((element, order) => {
  const [kind, source, section, level, marker, speaker] = data.blocks[order];
  const isTitle = element.tagName === "H1", holder = isTitle ? element : element.parentElement;
  if (!chunks.has(holder)) chunks.set(holder, { element: holder, blocks: [], shown: true, visible: [] });
  const block = { element, isTitle, kind, source, section: data.sections[section], level, marker, speaker, shown: true };
  block.chunk = chunks.get(holder);
  block.chunk.blocks.push(block);
  block.units = [...element.querySelectorAll(".s")].map((element, offset) => {
    const at = units.length + offset, text = element.dataset.text ?? element.textContent;
    const where = data.places[at], paragraph = data.paragraphs[at];
    return { element, at, block, text, where, paragraph, in: element.classList.contains("in"), shown: true, opened: false };
  });
  units.push(...block.units);
  return block;
});
const unitOf = (element) => units[element.closest?.(".s")?.id.slice(1)];

const state = {
  view: 0, // Which question's ranking.
  count: 0, // The layer is this many units from the start of `ranked`.
  topic: null, // If one is chosen, its units stand in for the layer.
  stop: null, // How far the reader has stepped through the answers or the topic.
  asked: null, // The unit whose rank is explained.
};
let view, ranked;

function loadView(place) {
  view = data.views[(state.view = place)];
  for (const unit of units) Object.assign(unit, { turn: Infinity, rank: null, topic: null });
  ranked = view.order.map((at, turn) => Object.assign(units[at], { turn, rank: view.ranks[turn], topic: view.topics[turn] }));
}

/** What is chosen, best first. Code and tables that have no rank join the last layer. */
function chosenUnits() {
  if (state.topic !== null) return ranked.filter((unit) => unit.topic === state.topic);
  return state.count < ranked.length ? ranked.slice(0, state.count) : [...ranked, ...units.filter((unit) => !unit.rank)];
}

/** The file, if there are several, and the page or time. */
const whereIs = (unit) => [data.documents.length > 1 && data.documents[unit.block.source].id, unit.where].filter(Boolean);
