// The layer, the folds and the place live in the browser's history, so that Reload and Back return to them.
history.scrollRestoration = "manual";
let saving;

function snapshot() {
  const opened = units.filter((unit) => unit.opened).map((unit) => unit.at);
  return { ...state, key: data.key, asked: state.asked?.at, opened, place: currentPlace() };
}

function save() {
  clearTimeout(saving);
  history.replaceState(snapshot(), "");
}

/** Browsers limit how often the history may change. */
function saveSoon() {
  clearTimeout(saving);
  saving = setTimeout(save, 150);
}

/** Go somewhere that Back returns from. */
function jump(move) {
  save();
  history.pushState(null, "");
  move();
  save();
}

function restore(saved) {
  if (saved?.key !== data.key) return false;
  loadView(saved.view);
  Object.assign(state, { count: saved.count, topic: saved.topic, stop: saved.stop, asked: units[saved.asked] ?? null });
  const opened = new Set(saved.opened);
  for (const unit of units) unit.opened = opened.has(unit.at);
  render();
  returnTo(saved.place);
  return true;
}

addEventListener("popstate", (event) => restore(event.state));
addEventListener("beforeunload", save);
addEventListener("scroll", saveSoon);
