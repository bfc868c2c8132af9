// The on-screen keyboard, and typing Coptic from Latin keys in the Coptic Standard layout.

const KEYS = `
  ⲁ a alpha, ⲃ b beta, ⲅ g gamma, ⲇ d delta, ⲉ e ei, ⲋ ^ sou, ⲍ z zeta, ⲏ y eta, ⲑ ; theta, ⲓ i iota,
  ⲕ k kappa, ⲗ l lambda, ⲙ m mi, ⲛ n ni, ⲝ x ksi, ⲟ o omicron, ⲡ p pi, ⲣ r ro, ⲥ c sima, ⲧ t tau,
  ⲩ u upsilon, ⲫ v phi, ⲭ , khi, ⲯ ' psi, ⲱ w omega, ϣ s shai, ϥ f fai, ϧ q khai, ϩ h hori,
  ϫ j janja, ϭ [ chima, ϯ ] ti, \u0305 = stroke, \u0300 \` jinkim, · * dot`
  .trim().split(/(?<=[a-z]),\s+/).map((entry) => entry.split(" "));
const FROM_LATIN = new Map(KEYS.map(([letter, key]) => [key, letter]));

function toCoptic(latin) {
  return [...latin].map((key) => FROM_LATIN.get(key) ?? FROM_LATIN.get(key.toLowerCase())?.toUpperCase() ?? key).join("");
}

// `back` characters before the caret are replaced, unless there is a selection.
function insert(area, text, back = 0) {
  const { selectionStart: start, selectionEnd: end } = area;
  area.setSelectionRange(start === end ? Math.max(0, start - back) : start, end);
  // This keeps the browser's undo history, which setRangeText would drop.
  if (document.activeElement === area && document.execCommand(text ? "insertText" : "delete", false, text)) return;
  area.setRangeText(text, area.selectionStart, end, "end");
  area.dispatchEvent(new Event("input"));
}

export function buildKeyboard(container, area, latinMode) {
  const keys = [
    ...KEYS.map(([letter, key, name]) => [/\p{M}/u.test(letter) ? `ⲛ${letter}` : letter, key, name, letter]),
    ["␣", "space", "space", " "],
    ["⌫", "delete", "delete", ""],
  ];
  for (const [face, key, name, text] of keys) {
    const button = Object.assign(document.createElement("button"), { type: "button", title: name, ariaLabel: name });
    button.append(
      Object.assign(document.createElement("span"), { textContent: face, lang: "cop" }),
      Object.assign(document.createElement("small"), { textContent: key }),
    );
    button.addEventListener("mousedown", (event) => event.preventDefault()); // leave the caret in the text
    button.addEventListener("click", () => insert(area, text, text ? 0 : 1));
    container.append(button);
  }

  const convert = (typed, back) => latinMode.checked && typed && toCoptic(typed) !== typed && (insert(area, toCoptic(typed), back), true);
  area.addEventListener("beforeinput", (event) => {
    if (event.inputType === "insertText" && convert(event.data, 0)) event.preventDefault();
  });
  // A phone's keyboard composes a whole word, which cannot be changed until it is done.
  area.addEventListener("compositionend", (event) => convert(event.data, event.data.length));
}
