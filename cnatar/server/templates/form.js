// Sending the form, and showing the server's progress. The server stops when the connection closes.
let sending = null;

function showErrors(errors) {
  $("errors").replaceChildren(...errors.map((textContent) => create("li", { textContent })));
  $("errors").scrollIntoView({ block: "nearest" });
}

function showWork(doing, done) {
  form.querySelector("fieldset").disabled = doing !== null;
  $("work").hidden = doing === null;
  if ($("doing").textContent !== doing) $("doing").textContent = doing;
  const bar = form.querySelector("progress");
  done ? (bar.value = done) : bar.removeAttribute("value");
}

function formBody() {
  const body = new FormData(form);
  [...chosen].forEach(([file, line], place) => {
    body.append("file", file);
    body.append(`column-${place}`, line.querySelector("select")?.value ?? "");
  });
  return body;
}

/** Said before sending, for a browser shows nothing of an answer that comes while it is still uploading. */
function tooLarge() {
  const files = [...chosen.keys()], { maxBytes, limit } = form.dataset;
  const over = files.filter((file) => file.size > maxBytes).map((file) => `${file.name} is over this server's limit of ${limit}; remove it.`);
  const total = new Blob([$("text").value, ...files]).size;
  return over.length || total <= maxBytes ? over : [`This is over this server's limit of ${limit}; send less at a time.`];
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** The last line: the document's address, or errors. */
async function send(body, signal) {
  const response = await fetch(form.action, { method: "POST", body, signal, headers: { Accept: "application/x-ndjson" } });
  if (!response.ok) {
    const errors = new DOMParser().parseFromString(await response.text(), "text/html").querySelectorAll("#errors li");
    return { errors: errors.length ? [...errors].map((error) => error.textContent) : [`The server refused (${response.status}).`] };
  }
  for await (const line of linesOf(response)) {
    if (!line.doing) return line;
    showWork(`${line.doing}…`, line.done);
  }
  throw new Error("cut short");
}

form.onsubmit = async (event) => {
  event.preventDefault();
  if (sending) return;
  showErrors(tooLarge());
  if ($("errors").children.length) return;
  const body = formBody(), { signal } = (sending = new AbortController());
  showWork("Sending…");
  $("cancel").focus();
  const lost = () => ({ errors: signal.aborted ? [] : ["The server did not answer, or a file has changed since you chose it. Try again."] });
  const { address, errors } = await send(body, signal).catch(lost);
  if (address) {
    showWork("Opening…", 1);
    return location.assign(new URL(address, form.action));
  }
  idle();
  showErrors(errors);
  $("go").focus();
};

function idle() {
  sending = null;
  showWork(null);
}

$("cancel").onclick = onpagehide = () => sending?.abort();
onpageshow = ({ persisted }) => persisted && idle();
onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
