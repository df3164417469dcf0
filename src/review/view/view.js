// One doubt at a time. All text is set as text, since it comes from pages and from files' names.

/* global connect */
const byId = (id) => document.getElementById(id);
/** All doubts and pictures, where this page stands alone and is for looking only. */
const embedded = JSON.parse(byId("data").textContent);
const state = { doubts: [], at: 0, workbook: "", history: [], drafts: new Map(), pictures: new Map(), isBusy: false };
let request;

function put(id, text) {
  const element = byId(id);
  element.hidden = !text;
  (element.querySelector("dd") ?? element).textContent = text ?? "";
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isOpen = (doubt) => doubt.decision === null;
const jsonOf = (result) => JSON.parse(result.content.find((block) => block.type === "text")?.text ?? "{}");

async function ask(action, more) {
  const params = { name: "review_view", arguments: { action, workbook: state.workbook, ...more } };
  const answer = jsonOf(await request("tools/call", params));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** Fetched when they are first needed. Only those of the doubts nearby are kept. */
function picturesOf(at) {
  const NEARBY = 3;
  if (embedded) return Promise.resolve({ shown: embedded.shown[at] ?? {}, images: embedded.images });
  for (const known of state.pictures.keys()) if (Math.abs(known - at) > NEARBY) state.pictures.delete(known);
  if (!state.pictures.has(at)) {
    const failed = (error) => ({ shown: { note: error.message } });
    state.pictures.set(at, ask("show", { at: state.doubts[at].at }).catch(failed));
  }
  return state.pictures.get(at);
}

function draw(id, figure, images) {
  const element = byId(id);
  element.hidden = !figure;
  if (!figure) return;
  const image = element.querySelector("img");
  image.src = images[figure.image];
  const marks = figure.marks.map(({ edges: [left, top, right, bottom], kind }) => {
    const mark = document.createElement("i");
    mark.className = kind;
    Object.assign(mark.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
    return mark;
  });
  element.replaceChildren(image, ...marks);
}

async function showPictures(at) {
  // The last doubt's spot must not pass for this one's while that is fetched.
  byId("doubt").querySelectorAll("figure").forEach((figure) => (figure.style.visibility = "hidden"));
  const { shown, images } = await picturesOf(at);
  if (state.at !== at) return;
  draw("spot", shown.spot, images);
  draw("page", shown.page, images);
  byId("side").hidden = !shown.page;
  put("lacking", shown.note);
  byId("doubt").querySelectorAll("figure").forEach((figure) => (figure.style.visibility = ""));
  if (at + 1 < state.doubts.length) picturesOf(at + 1);
}

function showDoubt(doubt) {
  const place = [doubt.is_a_value && doubt.label, doubt.file, doubt.page && `page ${doubt.page}`, `cell ${doubt.cell}`];
  put("where", `${state.at + 1} of ${state.doubts.length}: ${place.filter(Boolean).join(" · ")}`);
  put("reason", doubt.reason[0].toUpperCase() + doubt.reason.slice(1));
  put("was", doubt.is_a_value && (doubt.was || "nothing"));
  put("printed", doubt.printed);
  put("decided", isOpen(doubt) ? "" : doubt.decision || "nothing");
  byId("take").hidden = !doubt.printed;
  byId("value").readOnly = !doubt.is_a_value;
  byId("value").value = state.drafts.get(state.at) ?? doubt.decision ?? doubt.was;
  showPictures(state.at);
}

function show() {
  const doubt = state.doubts[state.at];
  const left = state.doubts.filter(isOpen).length;
  put("status", `${plural(left, "doubt")} left`);
  put("end", !doubt && (left ? `That was the last one. Still open: ${plural(left, "doubt")}.` : "No doubt is left."));
  byId("doubt").hidden = !doubt;
  byId("moves").hidden = state.doubts.length === 0;
  byId("back").disabled = state.at === 0;
  byId("skip").disabled = !doubt;
  byId("undo").disabled = state.history.length === 0;
  byId("tell").hidden = Boolean(embedded || doubt) || state.history.length === 0;
  if (doubt) showDoubt(doubt);
}

function go(at) {
  state.at = Math.max(0, Math.min(at, state.doubts.length));
  put("error", "");
  show();
  const hasEntry = !embedded && state.at < state.doubts.length;
  if (hasEntry) byId("value").select();
  byId(hasEntry ? "value" : state.at < state.doubts.length ? "skip" : "back").focus();
}

/** The server has it before anything is shown or told. `value` is null to take a decision back. */
async function decide(at, value, next) {
  if (state.isBusy) return false;
  state.isBusy = true;
  try {
    const { decision, notes } = await ask("decide", { at: state.doubts[at].at, value });
    state.doubts[at].decision = decision;
    state.drafts.delete(at);
    put("notes", notes.join(" "));
    next();
    request("ui/update-model-context", { content: [{ type: "text", text: summary() }] }).catch(() => {});
    return true;
  } catch (error) {
    put("error", error.message);
    return false;
  } finally {
    state.isBusy = false;
  }
}

/** It is sent as the person's own words, so it holds none of a page's. */
function summary() {
  const left = state.doubts.filter(isOpen).length;
  return `I decided ${plural(state.doubts.length - left, "doubt")} in the review, with ${left} left. Call review again for the values.`;
}

function accept(value) {
  const { at } = state;
  const earlier = state.doubts[at].decision;
  decide(at, value, () => {
    state.history.push({ at, earlier });
    const next = state.doubts.findIndex((doubt, other) => other > at && isOpen(doubt));
    go(next < 0 ? state.doubts.length : next);
  });
}

function undo() {
  const { at, earlier } = state.history.at(-1);
  decide(at, earlier, () => {
    state.history.pop();
    go(at);
  });
}

function takePrinted() {
  const { printed } = state.doubts[state.at];
  if (printed) accept(printed);
}

function onKey(event) {
  if (event.isComposing) return;
  if (event.key === "ArrowDown") go(state.at + 1);
  else if (event.key === "ArrowUp") go(state.at - 1);
  else if (event.key !== "Enter" || event.target !== byId("value")) return;
  // A key that is held down must not accept what nobody has seen.
  else if (event.repeat) return;
  else if (event.shiftKey) takePrinted();
  else accept(byId("value").value);
  event.preventDefault();
}

function begin({ title, notes, doubts }) {
  put("title", title);
  put("notes", notes.join(" "));
  const first = doubts.findIndex(isOpen);
  Object.assign(state, { doubts, at: first < 0 && !embedded ? doubts.length : Math.max(first, 0) });
  show();
}

async function onResult(result) {
  try {
    const reply = jsonOf(result);
    state.workbook = (reply.result ?? reply).workbook;
    if (!state.workbook) throw new Error(reply.cause ?? reply.warning_card?.message ?? "The review was not opened.");
    const list = await ask("list", { from: 0 });
    while (list.doubts.length < list.count) list.doubts.push(...(await ask("list", { from: list.doubts.length })).doubts);
    begin(list);
  } catch (error) {
    put("status", "Not opened");
    put("error", error.message);
  }
}

function onContext({ theme, styles, displayMode, availableDisplayModes, safeAreaInsets }) {
  const root = document.documentElement.style;
  if (theme) root.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) root.setProperty(name, value);
  for (const [side, inset] of Object.entries(safeAreaInsets ?? {})) document.body.style.setProperty(`padding-${side}`, `${12 + inset}px`);
  if (availableDisplayModes) byId("larger").hidden = !availableDisplayModes.includes("fullscreen");
  if (!displayMode) return;
  document.body.classList.toggle("large", displayMode === "fullscreen");
  byId("larger").textContent = displayMode === "fullscreen" ? "Back to the chat" : "Full screen";
}

async function toggleSize() {
  const mode = document.body.classList.contains("large") ? "inline" : "fullscreen";
  onContext({ displayMode: (await request("ui/request-display-mode", { mode })).mode });
}

const actions = {
  accept: () => accept(byId("value").value),
  take: takePrinted,
  skip: () => go(state.at + 1),
  back: () => go(state.at - 1),
  undo,
  larger: toggleSize,
  tell: () => request("ui/message", { role: "user", content: [{ type: "text", text: summary() }] }).catch(() => {}),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("value").addEventListener("input", ({ target }) => state.drafts.set(state.at, target.value));
addEventListener("keydown", onKey);

if (embedded) {
  document.body.classList.add("large");
  byId("entry").hidden = byId("undo").hidden = true;
  byId("skip").textContent = "Next";
  put("keys", "This page is for looking only. ↓ and ↑ move between the doubts.");
  begin(embedded);
} else {
  request = connect({ onContext, onResult });
}
