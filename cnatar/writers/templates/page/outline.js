// The outline: how much of each section is shown, and which section is being read.
const outline = $("outline");
const entries = [...(outline?.querySelectorAll("a") ?? [])].map((link) => ({ link, at: Number(link.dataset.unit) }));
let reading = null;

function countSections() {
  entries.forEach((entry, order) => {
    const own = units.slice(entry.at, entries[order + 1]?.at);
    const count = own.filter((unit) => unit.in && unit.rank && unit.block.kind !== "heading").length;
    if (entry.count !== count) entry.link.dataset.count = (entry.count = count) || "";
  });
}

function markSection(unit) {
  const link = entries.findLast((entry) => entry.at <= unit.at)?.link;
  if (link === reading) return;
  reading?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "location");
  reading = link;
  centreSection();
}

function centreSection() {
  const top = reading && reading.offsetTop - outline.scrollTop;
  if (reading && (top < 0 || top > outline.clientHeight - 60)) outline.scrollTop += top - outline.clientHeight / 2;
}

for (const { link, at } of entries) {
  link.onclick = (event) => {
    event.preventDefault();
    if (outline.matches(":popover-open")) outline.hidePopover();
    const source = units[at].block.source, shown = units.find((unit) => unit.at >= at && unit.shown);
    jump(() => goTo(shown?.block.source === source ? shown : units[at], { toTop: true }));
  };
}
outline?.addEventListener("toggle", centreSection);
