// The reader's place: a unit and its height on the screen, or null at the top of the page.
const box = (part) => part.element.getBoundingClientRect();
const barHeight = () => $("bar").offsetHeight;
const readingLine = () => barHeight() + (data.documents.length > 1 ? 48 : 16); // A file's name stays under the bar.
const shownChunks = () => [...chunks.values()].filter((chunk) => chunk.shown);
let held = null, near = [], current = null;

function firstBelow(parts, height) {
  let low = 0, high = parts.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (box(parts[middle]).bottom > height) high = middle;
    else low = middle + 1;
  }
  return parts[low];
}

/** The chunk is found first, since measuring a unit would lay out its chunk. */
const unitAt = (height) => firstBelow(firstBelow(shownChunks(), height).visible, height);

function currentPlace() {
  // Until the reader moves, the place is the one they had before it was folded away.
  if (held?.unit.shown && Math.abs(box(held.unit).top - held.top) < 2) return held.place;
  if (scrollY === 0) return null;
  const unit = unitAt(barHeight());
  return { at: unit.at, top: box(unit).top };
}

function returnTo(place) {
  held = null;
  if (!place) return scrollTo(0, 0);
  const unit = units.findLast((unit) => unit.shown && unit.at <= place.at) ?? units.find((unit) => unit.shown);
  putAt(unit, unit.at === place.at ? place.top : Math.max(place.top, barHeight() + 8));
  held = { place, unit, top: box(unit).top };
}

function keepingPlace(change) {
  const place = currentPlace();
  change();
  render();
  returnTo(place);
}

/** Scroll a unit to this height. The chunks around it are laid out first, or it would move when they were. */
function putAt(unit, top) {
  const all = shownChunks(), own = all.indexOf(unit.block.chunk), before = near;
  const layOut = (chunk) => near.push(chunk) && chunk.element.classList.add("near");
  near = [];
  layOut(all[own]);
  const offset = () => top - box(unit).top, reach = 1.6 * innerHeight; // Past what browsers lay out ahead.
  for (let at = own - 1; at >= 0 && box(all[at]).bottom + offset() > -reach; at--) layOut(all[at]);
  for (let at = own + 1; at < all.length && box(all[at]).top + offset() < innerHeight + reach; at++) layOut(all[at]);
  for (const chunk of before) if (!near.includes(chunk)) chunk.element.classList.remove("near");
  scrollBy(0, -offset());
}

/** The one unit that Tab stops at. */
function makeCurrent(unit) {
  current?.element.removeAttribute("tabindex");
  current = unit;
  current.element.setAttribute("tabindex", 0);
}

/** Bring a unit into view, unless it is there already. */
function goTo(unit, { focus = true, toTop = false } = {}) {
  reveal(unit);
  held = null;
  makeCurrent(unit);
  if (focus) unit.element.focus({ preventScroll: true });
  const { top, bottom, height } = box(unit), ceiling = readingLine();
  // On a narrow screen these two lie over the foot of the text.
  const covers = ["why", "tour"].map((id) => $(id).getBoundingClientRect().top).filter((top) => top > innerHeight / 3);
  const floor = Math.min(innerHeight, ...covers) - 16;
  if (toTop) putAt(unit, ceiling);
  else if (top < ceiling || bottom > floor) putAt(unit, ceiling + Math.max(0, floor - ceiling - height) / 3);
}
