// Wires the page's controls to the server, the draft and the views.

import * as api from "./api.js";
import { buildKeyboard } from "./keyboard.js";
import { copied, cut } from "./pieces.js";
import { Corrections, Stored } from "./store.js";
import { View } from "./view.js";

const PAUSE_MS = 350;
const CANDIDATES = { num_beams: 5, num_return_sequences: 4 };
const $ = (id) => document.getElementById(id);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const FIELDS = { text: "source", dialect: "dialect", font: "font", joinLines: "join-lines", glossary: "glossary", latin: "latin" };
const valueKey = (control) => (control.type === "checkbox" ? "checked" : "value");

let storageProblem = null;
let retry = null;
let running = new AbortController();
let pause = null;
let view = null;
let answers = new Map(); // by options and piece, so that an edit sends only its own piece again

function showProblem(message, again = null) {
  message ??= storageProblem;
  $("error").textContent = message ?? "";
  $("problem").hidden = !message;
  $("retry").hidden = !again;
  retry = again;
}

const warnOfStorage = (message) => showProblem((storageProblem = message));
const blank = { text: "", dialect: "auto", font: "unicode", joinLines: false, glossary: "", latin: false, units: [], previous: null };
const draft = new Stored("coptic-serve.draft", blank, warnOfStorage);
const corrections = new Corrections(warnOfStorage);

function readGlossary() {
  const entries = $("glossary").value.split("\n").filter((line) => line.trim()).map((line) => {
    const [, coptic, english] = /^(.*?)[=\t](.*)$/.exec(line) ?? [];
    if (!english?.trim()) throw new Error(`The glossary line “${line}” needs the form: Coptic = English.`);
    return [coptic.trim(), english.trim()];
  });
  const glossary = Object.fromEntries(entries);
  if (Object.keys(glossary).length < entries.length) throw new Error("The glossary has a term twice. Remove one.");
  return glossary;
}

function showSummary(status) {
  const sentences = view?.sentenceList ?? [];
  const dialects = [...new Set(sentences.map(({ dialect }) => dialect[0].toUpperCase() + dialect.slice(1)))];
  const detected = $("dialect").value === "auto" && dialects.length;
  $("dialect").options[0].text = detected ? `${dialects.join(" and ")} (detected)` : "Detect dialect";
  const low = sentences.filter(({ confidence }) => confidence === "low").length;
  const summary = count(sentences.length, "sentence") + (low ? `, ${low} of low confidence` : "");
  $("status").textContent = status ?? (sentences.length ? summary : "");
  $("reading").hidden = !sentences.length;
}

function showCorrectionCount() {
  $("pairs").hidden = !corrections.rows.length;
  $("pairs").textContent = `Download my ${count(corrections.rows.length, "correction")} as training pairs`;
}

function setBusy(busy) {
  for (const id of ["english", "sentences"]) $(id).classList.toggle("stale", busy);
  $("english").ariaBusy = String(busy);
  $("copy").disabled = $("download").disabled = true;
}

function newView() {
  view = new View($("english"), $("sentences"), corrections, draft.value.units, showCorrectionCount);
  setBusy(false);
}

async function segmentsOf(piece, options, signal) {
  try {
    return piece.trim() ? (await api.translate(piece, options, signal)).segments : [];
  } catch (error) {
    if (error.type === "NoCopticError") return Object.assign(copied(piece), { error });
    throw error;
  }
}

// Starting a run aborts the one before, so a late answer never replaces a newer one.
async function translate() {
  clearTimeout(pause);
  running.abort();
  const { signal } = (running = new AbortController());
  const pieces = cut($("source").value, $("join-lines").checked);
  const [known, kept] = [answers, new Map()];
  let [started, noCoptic] = [false, null];
  showProblem(null);
  setBusy(true);
  Object.assign($("progress"), { max: pieces.length, value: 0 });
  try {
    const { dialect, font, joinLines } = draft.value;
    const options = { dialect, font, join_lines: joinLines, glossary: readGlossary(), ...CANDIDATES };
    for (const piece of pieces) {
      const key = JSON.stringify(options) + piece;
      $("working").hidden = pieces.length < 2;
      if (!known.has(key)) known.set(key, await segmentsOf(piece, options, signal));
      if (signal.aborted) return;
      if (!started) newView();
      started = true;
      kept.set(key, known.get(key));
      noCoptic ??= known.get(key).error;
      view.add(piece, known.get(key).map((segment) => ({ ...segment })));
      $("progress").value += 1;
      if (pieces.length > 1) showSummary("Translating…");
    }
    if (!started || (noCoptic && !view.sentenceList.length)) newView();
    if (noCoptic && !view.sentenceList.length) showProblem(noCoptic.message);
    answers = kept;
    $("copy").disabled = $("download").disabled = !view.sentenceList.length;
    showSummary();
  } catch (error) {
    if (signal.aborted) return;
    if (!started) newView();
    showSummary(started ? "Not finished" : "");
    showProblem(error.message, translate);
  }
  $("working").hidden = true;
}

function saveDraft(more = {}) {
  const values = Object.entries(FIELDS).map(([name, id]) => [name, $(id)[valueKey($(id))]]);
  draft.save({ ...Object.fromEntries(values), ...more });
  $("undo").hidden = !draft.value.previous;
}

// What the user had stays a click away, however many examples or files follow it.
function replaceText(text, units = [], own = false) {
  const { text: old, units: oldUnits, previous, supplied } = draft.value;
  const worthKeeping = old.trim() && (own || !previous || old !== supplied);
  $("source").value = text;
  saveDraft({ units, supplied: own ? null : text, previous: worthKeeping ? { text: old, units: oldUnits } : own ? null : previous });
  translate();
}

async function openFile(file) {
  try {
    const read = await api.readFile(file, $("column").value.trim(), $("encoding").value.trim());
    if (!read.running) $("join-lines").checked = false;
    const units = read.units.map((unit) => ({ ...unit, text: unit.text.replaceAll("\n", " ") }));
    replaceText(units.map(({ text }) => text).join("\n"), read.running ? [] : units);
  } catch (error) {
    showProblem(error.message, () => openFile(file));
  }
}

function save(to, rows, name) {
  showProblem(null);
  api.download(to, rows, name).catch((error) => showProblem(error.message, () => save(to, rows, name)));
}

const CLICKS = {
  open: () => $("file").click(),
  clear: () => (replaceText(""), $("source").focus()),
  undo: () => (replaceText(draft.value.previous.text, draft.value.previous.units, true), $("source").focus()),
  retry: () => retry(),
  download: () => save($("format").value, view.table, "translation"),
  pairs: () => save("pairs", corrections.rows, "corrections"),
  examples: ({ target }) => target.dataset.text && (($("font").value = "unicode"), replaceText(target.dataset.text)),
  "show-normal": ({ target }) => $("sentences").classList.toggle("show-normal", target.checked),
  "show-keyboard": ({ target }) => (target.ariaExpanded = String(!$("keyboard").toggleAttribute("hidden"))),
  cancel() {
    running.abort();
    if ($("english").ariaBusy === "true") newView();
    $("working").hidden = true;
    showSummary("Cancelled");
    showProblem("Cancelled, so only part of the text is translated.", translate);
    $("retry").focus();
  },
  async copy() {
    try {
      await navigator.clipboard.writeText(view.table.map(({ translation }) => translation).join("\n"));
      showSummary("Copied");
    } catch {
      getSelection().selectAllChildren($("english"));
      showSummary("Selected: press Ctrl+C to copy");
    }
  },
};
for (const [id, action] of Object.entries(CLICKS)) $(id).addEventListener("click", (event) => void action(event));

for (const [name, id] of Object.entries(FIELDS)) {
  $(id)[valueKey($(id))] = draft.value[name];
  $(id).addEventListener("input", () => {
    saveDraft();
    if (name === "latin") return;
    running.abort();
    setBusy(true);
    clearTimeout(pause);
    pause = setTimeout(translate, PAUSE_MS);
  });
}

$("file").addEventListener("change", ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    if (event.dataTransfer.files.length === 1) openFile(event.dataTransfer.files[0]);
    else showProblem("Drop one file at a time.");
  });
}

buildKeyboard($("keys"), $("source"), $("latin"));
$("undo").hidden = !draft.value.previous;
showCorrectionCount();
translate();
