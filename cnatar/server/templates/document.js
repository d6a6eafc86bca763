// What an open document's page has besides: a box for a question, and the highlighted PDF.
const askButton = $("ask").querySelector("button");
$("ask").onsubmit = () => {
  askButton.textContent = "Asking…";
};
onpageshow = () => {
  askButton.textContent = "Ask";
  $("ask").reset();
};

$("highlight")?.addEventListener("submit", ({ target }) => {
  target.elements.indices.value = chosenUnits().filter((unit) => unit.rank).map((unit) => view.indices[unit.turn]).join(" ");
  tell("Highlighting the PDF…");
});
