// The map: a bar for each unit, the longer the better its rank. In a long document a bar is the best of its stretch.
const map = $("map");
let bars = [];

const isUpright = () => map.clientHeight > map.clientWidth;
const barOf = (unit) => Math.floor((unit.at * bars.length) / units.length);

function drawMap(first, last) {
  const { clientWidth: width, clientHeight: height } = map, pen = map.getContext("2d"), upright = isUpright();
  const [length, breadth] = upright ? [height, width] : [width, height];
  bars = Array(clamp(Math.floor(length / 4), 1, units.length));
  for (const unit of units) if (!(bars[barOf(unit)]?.turn <= unit.turn)) bars[barOf(unit)] = unit;
  [map.width, map.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  if (!upright) pen.transform(0, -1, 1, 0, 0, height);

  const style = getComputedStyle(map), pitch = length / bars.length, thickness = Math.min(pitch * 0.67, 7);
  pen.fillStyle = style.getPropertyValue("--wash");
  pen.fillRect(0, barOf(first) * pitch, breadth, (barOf(last) + 1 - barOf(first)) * pitch);
  const chosen = new Set(units.filter((unit) => unit.in).map(barOf));
  bars.forEach((unit, bar) => {
    const worth = unit.rank ? 1 - Math.log(unit.rank) / Math.log(ranked.length + 1) : 0;
    pen.fillStyle = style.getPropertyValue(chosen.has(bar) ? "--accent" : "--muted");
    pen.globalAlpha = chosen.has(bar) ? 1 : 0.35;
    pen.fillRect(4, (bar + 0.5) * pitch - thickness / 2, 2 + (breadth - 10) * worth, thickness);
  });
  const unit = document.activeElement === map ? current : first;
  map.setAttribute("aria-orientation", upright ? "vertical" : "horizontal");
  map.setAttribute("aria-valuenow", unit.at + 1);
  map.setAttribute("aria-valuetext", `${Math.round((100 * unit.at) / units.length)}%: ${unit.text.slice(0, 80)}`);
}

const barAt = (bar) => bars[clamp(bar, 0, bars.length - 1)];

map.onclick = ({ offsetX, offsetY }) => {
  const share = isUpright() ? offsetY / map.clientHeight : offsetX / map.clientWidth;
  jump(() => goTo(barAt(Math.floor(share * bars.length))));
};
map.onfocus = () => makeCurrent(unitAt(barHeight()));
map.onkeydown = (event) => {
  const page = Math.ceil(bars.length / 10);
  const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
  if (by) goTo(barAt(barOf(current) + by), { focus: false });
  else if (event.key === "Enter") goTo(current);
  else return;
  event.preventDefault();
  followScroll();
};
