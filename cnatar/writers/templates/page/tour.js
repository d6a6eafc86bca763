// Topics, and stepping through a topic in the document's order or through the answers from the best down.
const HUES = [255, 35, 155, 305, 85, 200, 350, 125], FIRST_TOPICS = 5;
let topicsOf = null;

const topicOrder = (topic) => view.topicNames.findIndex(([other]) => other === topic);
const topicName = (topic) => view.topicNames[topicOrder(topic)][1] || `topic ${topicOrder(topic) + 1}`;
const hue = (order) => HUES[order % HUES.length] + 17 * Math.floor(order / HUES.length);
const stops = () => (state.topic === null ? ranked : units.filter((unit) => unit.topic === state.topic));

function topicButton(topic) {
  const count = view.topics.filter((other) => other === topic).length;
  const button = create("button", { className: "topic", title: plural(count, "sentence") });
  button.append(`${topicName(topic)} `, create("b", { textContent: number(count) }));
  button.dataset.topic = topic;
  button.style.setProperty("--hue", hue(topicOrder(topic)));
  button.onclick = () => (topic === state.topic ? leaveTopic() : jump(() => chooseTopic(topic)));
  return button;
}

function listTopics() {
  const buttons = view.topicNames.length > 1 ? view.topicNames.map(([topic]) => topicButton(topic)) : [];
  $("topics").replaceChildren(...buttons);
  if (buttons.length <= FIRST_TOPICS + 1) return;
  const rest = buttons.slice(FIRST_TOPICS), more = create("button", { textContent: `${rest.length} more topics` });
  for (const button of rest) button.hidden = true;
  more.onclick = () => {
    for (const button of rest) button.hidden = false;
    more.remove();
    rest[0].focus();
  };
  $("topics").append(more);
}

function showTour() {
  if (topicsOf !== view) listTopics();
  topicsOf = view;
  const inTopic = state.topic !== null, total = inTopic ? stops().length : state.count;
  for (const button of $("topics").querySelectorAll(".topic")) {
    button.setAttribute("aria-pressed", button.dataset.topic === String(state.topic));
  }
  $("tour").hidden = !inTopic && !view.query;
  $("leave-topic").hidden = !inTopic;
  $("unmatched").hidden = inTopic || !view.unmatched;
  $("tour-topic").textContent = inTopic ? topicName(state.topic) : "";
  const place = `${number((state.stop ?? 0) + 1)} of ${number(total)}`, noun = inTopic ? "Sentence " : "Answer ";
  if ($("tour-place").textContent !== noun + place) {
    $("tour-place").replaceChildren(create("span", { className: "noun", textContent: noun }), place);
  }
  $("previous").disabled = !state.stop;
  $("next").disabled = state.stop === stops().length - 1;
}

/** A step past the last answer that is shown brings in one more. */
function stepTo(stop) {
  state.stop = clamp(stop, 0, stops().length - 1);
  const unit = stops()[state.stop];
  if (state.topic === null) state.count = Math.max(state.count, state.stop + 1);
  if (state.asked) state.asked = unit;
  render();
  goTo(unit, { focus: document.activeElement.matches(".s") });
}

function chooseTopic(topic) {
  Object.assign(state, { topic, asked: null });
  stepTo(0);
}

function leaveTopic() {
  keepingPlace(() => Object.assign(state, { topic: null, stop: view.query ? 0 : null }));
}

function chooseView(place) {
  loadView(place);
  Object.assign(state, { count: view.first, topic: null, stop: null, asked: null });
  view.query ? stepTo(0) : render();
}

$("next").onclick = () => stepTo((state.stop ?? -1) + 1);
$("previous").onclick = () => stepTo((state.stop ?? 0) - 1);
$("leave-topic").onclick = leaveTopic;
if (data.views.length > 1) $("question").onchange = ({ target }) => jump(() => chooseView(target.selectedIndex));
