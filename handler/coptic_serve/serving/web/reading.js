// The two views of a translation: running English, and each sentence beside its English.
// Text enters the page only as text nodes.

import { spaceBetween } from "./pieces.js";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const button = (label, onclick) => element("button", { type: "button", onclick }, label);

export function englishLine(line, corrections) {
  const shown = element("div", {});
  for (const segment of line.segments) {
    const corrected = corrections.of(segment);
    const text = corrected ?? segment.translation;
    const doubtful = segment.confidence === "low" && !corrected;
    shown.append(
      spaceBetween(shown.textContent, text),
      element("span", doubtful ? { className: "low", title: "Low confidence" } : {}, text),
    );
  }
  return shown;
}

function editableEnglish(segment, corrections, onCorrected) {
  const text = element("p", { className: "text" });
  const label = element("span", {});
  const editor = element("textarea", { hidden: true, rows: 3, ariaLabel: "Your English for this sentence" });
  const others = [...new Set(segment.alternatives?.map(({ translation }) => translation))].slice(1);
  const candidates = element("div", { className: "candidates", hidden: true });

  const refresh = () => {
    const corrected = corrections.of(segment);
    text.textContent = corrected ?? segment.translation;
    label.className = `confidence ${corrected ? "" : segment.confidence ?? ""}`;
    label.textContent = corrected ? "Your correction" : segment.confidence?.replace(/^.*/, (level) => `${level[0].toUpperCase()}${level.slice(1)} confidence`) ?? "";
    revert.hidden = !corrected;
  };
  const correct = (english) => {
    corrections.set(segment, english);
    editor.value = english;
    onCorrected(segment);
  };
  const edit = button("Edit", () => {
    [text.hidden, editor.hidden] = [editor.hidden, text.hidden];
    edit.textContent = editor.hidden ? "Edit" : "Done";
    editor.value = text.textContent;
    (editor.hidden ? edit : editor).focus();
  });
  const revert = button("Undo correction", () => {
    correct(segment.translation);
    edit.focus();
  });
  const more = others.length > 0 && button("Alternatives", () => {
    candidates.hidden = !candidates.hidden;
    more.ariaExpanded = String(!candidates.hidden);
  });
  if (more) more.ariaExpanded = "false";
  candidates.append(...others.map((other) => button(other, () => {
    correct(other);
    more.click();
    more.focus();
  })));
  editor.addEventListener("input", () => correct(editor.value));
  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    edit.click();
  });
  refresh();
  return { refresh, parts: [text, editor, element("div", { className: "tools" }, label, edit, more, revert), candidates] };
}

// `refresh` shows a change to the sentence's correction.
export function sentenceRow(segment, { place, written }, corrections, onCorrected) {
  const coptic = segment.kind === "coptic";
  const english = coptic
    ? editableEnglish(segment, corrections, onCorrected)
    : { refresh() {}, parts: [element("p", {}, segment.translation || "(translated with the line above)")] };
  const warnings = segment.kind === "gap" ? [] : segment.warnings;
  const row = element(
    "div",
    { className: coptic ? "sentence" : "sentence copied" },
    element(
      "div",
      {},
      place && element("p", { className: "place" }, place),
      element("p", { className: "written", ...(segment.kind !== "carried" && { lang: "cop" }) }, written ?? segment.source),
      coptic && element("p", { className: "normal", lang: "cop" }, segment.normal),
    ),
    element("div", {}, ...english.parts, ...warnings.map(({ message }) => element("p", { className: "warning" }, message))),
  );
  return { row, refresh: english.refresh };
}
