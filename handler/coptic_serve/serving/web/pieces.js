// Cut a long text into requests, and put each answer's segments back into lines.

const LINES = 16;
const CHARACTERS = 2500;
const SENTENCE_END = /[.;?·⳾]\s*$/u;
const BROKEN_WORD = /[-‐‑\u00ad]\s*(\n[\s\d(/)]*)?$/u;

// A piece never ends inside a word, nor inside a sentence whose lines are being joined.
export function cut(text, joinLines) {
  const pieces = [];
  let [piece, lines] = ["", 0];
  // A very long line is offered in sentences, so that it too fills in as it goes.
  const parts = text.split(/(?<=\n)/).flatMap((line) => (line.length > CHARACTERS ? line.split(/(?<=\p{L}{2}\p{M}? ?[.·] )/u) : [line]));
  for (const part of parts) {
    piece += part;
    lines += part.endsWith("\n");
    const full = lines >= LINES || piece.length >= CHARACTERS;
    const whole = joinLines ? SENTENCE_END.test(part) || !part.trim() : !BROKEN_WORD.test(piece.slice(-40));
    if ((full && whole) || piece.length > 20 * CHARACTERS) {
      pieces.push(piece);
      [piece, lines] = ["", 0];
    }
  }
  return piece ? [...pieces, piece] : pieces;
}

// What the server would answer for a piece with no Coptic, had it come with the rest of the text.
export function copied(piece) {
  let start = 0;
  return piece.split("\n").flatMap((source) => {
    const segment = { kind: "carried", start, end: start + [...source].length, source, translation: source, normal: "", warnings: [] };
    start = segment.end + 1;
    return source.trim() ? [segment] : [];
  });
}

export class Lines {
  all = [{ number: 1, source: "", segments: [] }];
  number = 1;

  // Returns the index of the first line that changed.
  add(piece, segments) {
    const first = this.all.length - 1;
    const characters = [...piece]; // offsets count code points
    let done = 0;
    for (const segment of [...segments, null]) {
      const [rest, ...following] = characters.slice(done, segment?.start).join("").split("\n");
      this.all.at(-1).source += rest;
      for (const source of following) this.all.push({ number: ++this.number, source, segments: [] });
      if (!segment) break;
      this.all.at(-1).source += segment.source;
      this.all.at(-1).segments.push(segment);
      this.number += segment.source.split("\n").length - 1;
      done = segment.end;
    }
    return first;
  }
}

export const spaceBetween = (before, after) => (!before || !after || /[([/]$/.test(before) || /^[)\]/.,;:]/.test(after) ? "" : " ");
