// The speaker, page or time beside each block: that of what is shown of it, and not repeated without need.
function showLabels() {
  let before = null;
  for (const block of blocks) {
    if (!block.shown || block.isTitle) continue;
    const first = block.units.find((unit) => unit.shown);
    const follows = before?.block.source === block.source ? before : null;
    const where = follows?.where === first.where ? "" : first.where;
    const sameTurn = follows?.block.speaker === block.speaker && units[first.at - 1].shown;
    if (first.where && block.where !== where) {
      block.where = where;
      block.element.querySelector(".place")?.replaceChildren(where);
    }
    if (block.speaker && block.sameTurn !== sameTurn) {
      block.sameTurn = sameTurn;
      block.element.querySelector(".speaker").classList.toggle("repeated", sameTurn);
    }
    before = first;
  }
}
