// The chosen files: adding, dropping and removing them, and picking a table's column.
"use strict";
const $ = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const form = document.querySelector("form");
const chosen = new Map(); // A file -> its line
const HEAD_BYTES = 1 << 16;

function addFiles(files) {
  const isSame = (one, other) => ["name", "size", "lastModified"].every((key) => one[key] === other[key]);
  for (const file of files) {
    if ([...chosen.keys()].some((other) => isSame(file, other))) continue;
    chosen.set(file, $("files").appendChild(fileLine(file)));
    offerColumns(file).catch(() => {}); // Ranking it will say what is wrong.
  }
  $("file").value = "";
  sayTogether();
}

function fileLine(file) {
  const line = create("li", { className: "row" }), name = create("span", { className: "name", dir: "auto" });
  const size = file.size < 1 << 20 ? `${Math.ceil(file.size / 1024)} KB` : `${(file.size / (1 << 20)).toFixed(1)} MB`;
  const remove = create("button", { className: "button", type: "button", textContent: "Remove" });
  remove.setAttribute("aria-label", `Remove ${file.name}`);
  remove.onclick = () => {
    chosen.delete(file);
    line.remove();
    $("file").focus();
    sayTogether();
  };
  name.append(file.name, create("small", { textContent: size }));
  line.append(name, remove);
  return line;
}

async function offerColumns(file) {
  if (!/\.(csv|tsv|tab|jsonl|ndjson)(\.gz)?$/i.test(file.name)) return;
  const body = new FormData();
  body.append("file", file.slice(0, HEAD_BYTES), file.name);
  const [columns] = await (await fetch(new URL("columns", form.action), { method: "POST", body })).json();
  if (!columns.length) return;
  const select = create("select", { className: "field", required: true });
  select.setAttribute("aria-label", `The column of ${file.name} that holds the text`);
  select.append(new Option("Text column…", ""), ...columns.map((column) => new Option(column, column)));
  select.value = columns.find((column) => columns.length === 1 || column.toLowerCase() === "text") ?? "";
  chosen.get(file)?.lastChild.before(select);
}

function sayTogether() {
  const files = chosen.size === 1 ? "the file" : `the ${chosen.size} files`;
  $("together").textContent = chosen.size && $("text").value.trim() ? `The text and ${files} will be ranked together.` : "";
}

// The list names the files, so the browser's own control becomes a plain button.
$("file").before(create("label", { id: "choose", className: "button", textContent: "Choose files" }));
$("choose").append($("file"));
$("file").onchange = ({ target }) => addFiles([...target.files]);
$("text").oninput = sayTogether;

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
ondragover = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.add("dropping");
};
ondragleave = () => form.classList.remove("dropping");
ondrop = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.remove("dropping");
  addFiles(event.dataTransfer.files);
};
