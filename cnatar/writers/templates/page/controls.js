// The slider and the keys, drawing the page from the state, and starting up.
const slider = $("slider");
let frame = null;

function render() {
  const chosen = chosenUnits(), counted = chosen.filter((unit) => unit.rank);
  const touring = state.topic !== null || view.query;
  showUnits(chosen, touring ? [stops()[state.stop]] : chosen.slice(0, Math.ceil(counted.length / 5)));
  showLabels();
  showTour();
  showWhy();
  countSections();
  if (!current?.shown) makeCurrent(units.find((unit) => unit.in));

  const words = plural(counted.reduce((sum, unit) => sum + (unit.words ??= unit.text.trim().split(/\s+/).length), 0), "word");
  $("count").textContent = number(counted.length);
  $("words").textContent = words;
  slider.value = state.count;
  slider.setAttribute("aria-valuetext", `${plural(state.count, "sentence")}, ${words}`);
  if (data.views.length > 1) $("question").selectedIndex = state.view;
  followScroll();
  saveSoon();
}

/** What depends on the part of the text that is on the screen, once a frame. */
function followScroll() {
  frame ??= requestAnimationFrame(() => {
    frame = null;
    const first = unitAt(readingLine()), last = unitAt(innerHeight);
    drawMap(first, last);
    const isSought = document.activeElement === current.element || state.stop !== null;
    markSection(isSought && first.at <= current.at && current.at <= last.at ? current : first);
  });
}

function setLayer(count) {
  keepingPlace(() => {
    state.count = clamp(count, 1, ranked.length);
    state.stop = view.query ? Math.min(state.topic === null ? state.stop : 0, state.count - 1) : null;
    state.topic = null;
  });
}

/** To the unit below or above, among those that are shown. */
function step(by) {
  const visible = units.filter((unit) => unit.shown);
  const unit = document.activeElement === current.element ? visible[visible.indexOf(current) + by] : unitAt(barHeight());
  if (unit) state.asked ? ask(unit) : goTo(unit);
}

slider.oninput = () => setLayer(slider.valueAsNumber);
$("less").onclick = () => setLayer(state.count - 1);
$("more").onclick = () => setLayer(state.count + 1);
onscroll = onresize = matchMedia("(prefers-color-scheme: dark)").onchange = followScroll;
new ResizeObserver(() => {
  for (const element of document.querySelectorAll("#outline, #map, #why, .source")) element.style.setProperty("--bar", `${barHeight()}px`);
  followScroll();
}).observe($("bar"));

onkeydown = (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches(".field")) return;
  if (key === "+" || key === "=") setLayer(state.count + 1);
  else if (key === "-") setLayer(state.count - 1);
  else if (/^\d$/.test(key)) setLayer(Math.ceil((ranked.length * (Number(key) || 10)) / 10));
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "n" || key === "p") {
    $(key === "n" ? "next" : "previous").click();
    current.element.focus({ preventScroll: true });
  } else if (key === "Escape" && !document.querySelector(":popover-open")) state.asked ? closeWhy() : state.topic !== null && leaveTopic();
  else if (key === "Enter" && target.matches(".s")) {
    ask(unitOf(target));
    $("why").focus();
  } else return;
  event.preventDefault();
};

if (units.length) {
  document.body.classList.add("live");
  if (!restore(history.state)) chooseView(0);
}
