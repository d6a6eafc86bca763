// Copying and saving what is chosen, as `--format text` and `--format markdown` write it. A test keeps them alike.
const GAP = "[…]";
const inline = (text) => text.trim().replace(/[\\`*[\]~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?! )|&(?=#?\w+;)|\$(?!\d)|(?<![^ ])#(?=#*$)/gu, "\\$&");
const escaped = (text) => inline(text).replace(/^(?:\d+(?=[.)](?: |$))|(?=[#>+-]))/, "$&\\");
const label = ({ speaker, marker }) => [speaker && `${speaker}:`, marker].filter(Boolean).join(" ");
const sameParagraph = (one, other) => one.block.source === other?.block.source && one.paragraph === other.paragraph;

function runsOf(list, together) {
  const runs = [];
  list.forEach((item, at) => (at && together(item, list[at - 1]) ? runs.at(-1).push(item) : runs.push([item])));
  return runs;
}

function asText() {
  const chosen = units.filter((unit) => unit.in);
  const lines = chosen.map((unit, at) => {
    const { speaker, marker } = unit.block;
    return [label({ speaker, marker: !sameParagraph(unit, chosen[at - 1]) && marker }), unit.text].filter(Boolean).join(" ");
  });
  return `${lines.join("\n")}\n`;
}

function asMarkdown() {
  const documents = runsOf(units, (one, other) => one.block.source === other.block.source);
  const parts = documents.filter((own) => own.some((unit) => unit.in)).flatMap((own) => {
    const { id, title } = data.documents[own[0].block.source];
    const isTitle = ({ block, text }) => block.kind === "heading" && !block.section.length && title.includes(text);
    const name = [title, documents.length > 1 && id].filter(Boolean).join(" · ");
    return [...(name ? [{ level: 1, text: name }] : []), ...digest(own.filter((unit) => !isTitle(unit)))];
  });
  let depth = 0;
  const lines = parts.map((part) => {
    const block = part.first?.block, isItem = ["item", "row"].includes(block?.kind) && !block.marker;
    depth = isItem ? Math.min(depth + 1, block.level || 1) : 0;
    if (part.level) return `${"#".repeat(part.level)} ${inline(part.text)}`;
    return (isItem ? `${"  ".repeat(depth - 1)}- ` : "") + passageText(part);
  });
  return `${[...(view.query ? [`**Question:** ${inline(view.query)}`] : []), ...lines].join("\n\n")}\n`;
}

/** Headings, and passages whose texts have null for each gap. */
function digest(own) {
  const parts = [];
  let above = [];
  for (const run of runsOf(own, (one, other) => one.block.section === other.block.section)) {
    const { section } = run[0].block, passages = [];
    runsOf(run, sameParagraph).forEach((paragraph, at) => {
      if (!at && section.length && paragraph[0].block.kind === "heading") return;
      const texts = runsOf(paragraph, (one, other) => one.in === other.in).flatMap((kept) => (kept[0].in ? kept.map((unit) => unit.text) : [null]));
      addPassage(passages, { first: paragraph.find((unit) => unit.in), texts });
    });
    const differs = above.findIndex((heading, depth) => heading !== section[depth]);
    if (differs >= 0) above = above.slice(0, differs);
    if (run.some((unit) => unit.in)) {
      parts.push(...section.map((text, depth) => ({ level: Math.min(depth + 2, 6), text })).slice(above.length), ...passages);
      above = section;
    } else if (passages.length) addPassage(parts, { texts: [null] });
  }
  return parts;
}

function addPassage(parts, passage) {
  if (parts.at(-1)?.texts?.at(-1) === null && passage.texts[0] === null) {
    if (!passage.first) return;
    if (!parts.at(-1).first) parts.pop();
  }
  parts.push(passage);
}

function passageText({ first, texts }) {
  if (!first) return GAP;
  const bold = label(first.block) && `**${inline(label(first.block))}**`;
  if (first.block.kind === "code") {
    const fence = "`".repeat(Math.max(3, ...(first.text.match(/`+/g) ?? []).map((run) => run.length + 1)));
    return [bold, fence, first.text, fence].filter(Boolean).join("\n");
  }
  const words = [bold, ...texts.map((text) => (text === null ? GAP : escaped(text)))].filter(Boolean);
  return (first.block.kind === "quote" ? "> " : "") + words.join(" ");
}

/** The newer clipboard interface is missing from a page that is served without TLS. */
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", write, { once: true });
  if (!document.execCommand("copy")) throw new Error("refused");
}

function download(text, suffix) {
  const stem = data.documents.length > 1 ? "" : data.documents[0].id.split(/[/\\]/).at(-1).replace(/\.\w+$|^-$/, "");
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  create("a", { href, download: `${stem && `${stem}-`}summary.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function tell(message) {
  $("status").textContent = message;
  setTimeout(() => $("status").replaceChildren(), 2500);
}

$("export").onclick = ({ target }) => {
  const { to, as } = target.dataset;
  if (target.matches("button")) $("export").hidePopover();
  if (!to) return;
  const text = as === "md" ? asMarkdown() : asText();
  if (to === "file") download(text, as);
  else copy(text).then(() => tell(`Copied ${plural(chosenUnits().filter((unit) => unit.rank).length, "sentence")}`), () => tell("The browser refused to copy. Save it instead."));
};
