// Why a unit ranked as it did, in plain words.
const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" }, ordinals = new Intl.PluralRules("en", { type: "ordinal" });
let explained = null;

function showWhy() {
  if (!state.asked?.shown) state.asked = null;
  const unit = state.asked;
  if (explained?.unit === unit && explained.view === view) return;
  explained = { unit, view };
  for (const element of document.querySelectorAll(".asked, .tied")) element.classList.remove("asked", "tied");
  $("why").hidden = !unit;
  document.body.classList.toggle("explaining", Boolean(unit));
  if (!unit) return;
  const tied = (view.ties[unit.turn] ?? []).map((at) => units[at]);
  unit.element.classList.add("asked");
  for (const { element } of tied) element.classList.add("tied");
  const rank = unit.rank && `${number(unit.rank)}${ORDINALS[ordinals.select(unit.rank)]}`;
  $("why-rank").textContent = rank ? `Ranked ${rank} of ${number(ranked.length)}` : "Not ranked";
  $("why-reason").textContent = reason(unit);
  $("why-where").textContent = [unit.block.speaker, ...whereIs(unit), unit.block.section.join(" › ")].filter(Boolean).join(" · ");
  fill($("why-words"), (view.keywords[unit.turn] ?? []).map((textContent) => create("span", { textContent })));
  fill($("why-topic"), view.topicNames.length > 1 && unit.topic !== null ? [topicButton(unit.topic)] : []);
  fill($("why-ties"), tied.map(tieButton));
}

function reason(unit) {
  if (!unit.rank) return "Code and tables are ranked only when you ask a question.";
  const relevance = view.relevances[unit.turn], share = (unit.rank - 1) / ranked.length;
  if (relevance !== undefined) {
    if (relevance >= 0.5) return "It matches the question closely.";
    return relevance >= 0.15 ? "It matches the question in part." : "It has little in common with the question itself.";
  }
  if (ranked.slice(0, unit.turn).some((other) => other.text === unit.text)) return "It repeats another sentence word for word.";
  if (unit.rank === 1) return "If you read one sentence, read this one.";
  if (share < 0.2) return "It says much of what the document is about, beyond the sentences ranked above it.";
  if (unit.block.kind === "heading") return "A heading names a subject without saying much about it.";
  return share < 0.5 ? "It adds detail to the sentences ranked above it." : "It adds little to the sentences ranked above it.";
}

function fill(element, children) {
  element.replaceChildren(...children);
  element.parentElement.hidden = !children.length;
}

function tieButton(unit) {
  const { text } = unit, button = create("button", { dir: "auto", onclick: () => jump(() => ask(unit)) });
  const where = [unit.block.speaker, ...whereIs(unit)].filter(Boolean).join(" · ");
  button.append(text.length > 110 ? `${[...text].slice(0, 100).join("").replace(/\s\S*$/, "")} …` : text);
  if (where) button.append(create("small", { textContent: where }));
  return button;
}

function ask(unit) {
  reveal(unit);
  state.asked = unit;
  render();
  goTo(unit);
}

function closeWhy() {
  state.asked?.element.focus({ preventScroll: true });
  state.asked = null;
  render();
}

$("close").onclick = closeWhy;
document.querySelector("main").addEventListener("click", ({ target }) => {
  const unit = !target.matches(".fold") && unitOf(target);
  if (unit && getSelection().isCollapsed) unit === state.asked ? closeWhy() : ask(unit);
});
