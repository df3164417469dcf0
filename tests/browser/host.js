// Plays a client's chat for the review's view, and a person who uses only the keyboard. What the view asks of the server
// goes to the test that serves this page. The outcome is written into the page.

const frame = document.querySelector("iframe");
const post = async (body) => (await fetch("/", { method: "POST", body: JSON.stringify(body) })).json();
const send = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
const inside = (id) => frame.contentDocument.getElementById(id);

addEventListener("message", async ({ data: { id, method, params } }) => {
  if (method === "ui/initialize") send({ id, result: { hostContext: { theme: "dark" } } });
  else if (method === "tools/call") send({ id, result: await post({ method, params }) });
  else if (method === "ui/notifications/initialized") {
    const opening = { name: "review", arguments: { workbook: "documents.xlsx" } };
    send({ method: "ui/notifications/tool-result", params: await post({ method: "tools/call", params: opening }) });
  }
});

async function until(what, holds) {
  for (let tries = 0; tries < 400; tries++) {
    if (holds()) return;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`${what} never came: ${frame.contentDocument.body.innerText}`);
}

const shows = (id, text) => until(text, () => inside(id)?.textContent.includes(text) && !inside(id).hidden);

function press(key, { typed, shiftKey } = {}) {
  if (typed !== undefined) inside("value").value = typed;
  inside("value").dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
}

async function act() {
  const { tools } = await post({ method: "tools/list", params: {} });
  const uri = tools.find((tool) => tool.name === "review")._meta.ui.resourceUri;
  frame.srcdoc = (await post({ method: "resources/read", params: { uri } })).contents[0].text;
  await shows("status", "2 doubts left");
  await shows("printed", "417.12");
  await until("the spot", () => inside("spot").querySelector("img").naturalWidth > 0);
  press("Enter", { typed: "1,250" });
  await shows("error", "two ways");
  press("Enter", { typed: "400" });
  await shows("status", "1 doubt left");
  inside("undo").click();
  await shows("status", "2 doubts left");
  press("Enter", { shiftKey: true });
  await shows("status", "1 doubt left");
  await shows("was", "<b>Pier</b>");
  press("ArrowDown");
  await shows("end", "Still open");
}

act().then(
  () => (document.body.textContent = "passed"),
  (error) => (document.body.textContent = error.message),
);
