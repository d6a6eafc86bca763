"use strict";
const form = document.querySelector("form"), { file, go } = form.elements;
const hasFiles = (event) => event.dataTransfer.types.includes("Files");

function send(files) {
  file.files = files;
  form.requestSubmit();
}

ondragover = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.add("dropping");
};
ondragleave = () => form.classList.remove("dropping");
ondrop = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  send(event.dataTransfer.files);
};
file.onchange = () => file.files.length && form.requestSubmit();
onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
form.onsubmit = () => {
  go.textContent = "Ranking…";
};
// After Back, a file that is still chosen would win over newly pasted text.
onpageshow = () => {
  file.value = "";
  go.textContent = "Rank";
  form.classList.remove("dropping");
};
