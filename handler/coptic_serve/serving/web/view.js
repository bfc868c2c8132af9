// One translation on the page, filled in a piece at a time.

import { Lines, spaceBetween } from "./pieces.js";
import { englishLine, sentenceRow } from "./reading.js";
import { Corrections } from "./store.js";

const LEVELS = ["low", "medium", "high"];

export class View {
  lines = new Lines();
  rows = [];

  // `units` are those of the file that the text came from, if it did.
  constructor(english, sentences, corrections, units, onCorrected) {
    Object.assign(this, { english, sentences, corrections, onCorrected });
    this.units = new Map();
    for (const unit of units) this.units.set(unit.text, [...(this.units.get(unit.text) ?? []), unit]);
    english.replaceChildren();
    sentences.replaceChildren();
  }

  add(piece, segments) {
    const first = this.lines.add(piece, segments);
    const added = new Set(segments);
    for (const line of this.lines.all.slice(first)) {
      line.unit ??= this.units.get(line.source)?.shift();
      this.showEnglish(line);
      const sentences = line.segments.filter(({ kind }) => kind === "coptic");
      for (const segment of line.segments.filter((one) => added.has(one))) {
        if (!/[\p{L}\p{N}…]/u.test(segment.source + segment.translation) && line.segments.length > 1) continue;
        const leads = segment === (sentences[0] ?? line.segments[0]);
        const original = line.unit?.original !== line.source && line.unit?.original;
        const labels = { place: leads && line.unit?.id };
        // A file's own spelling cannot be divided among its sentences, so it stands with the first.
        if (original && leads) labels.written = original;
        const { row, refresh } = sentenceRow(segment, labels, this.corrections, (changed) => this.corrected(changed));
        this.rows.push({ line, segment, refresh });
        this.sentences.append(row);
      }
    }
  }

  showEnglish(line) {
    const shown = englishLine(line, this.corrections);
    if (line.shown) line.shown.replaceWith(shown);
    else this.english.append(shown);
    line.shown = shown;
  }

  corrected(changed) {
    const key = Corrections.key(changed);
    for (const { line, refresh } of this.rows.filter(({ segment }) => Corrections.key(segment) === key)) {
      refresh();
      this.showEnglish(line);
    }
    this.onCorrected();
  }

  get sentenceList() {
    return this.rows.map(({ segment }) => segment).filter(({ kind }) => kind === "coptic");
  }

  // The lines as the write route takes them, with the user's corrections.
  get table() {
    const lines = this.lines.all.at(-1).source ? this.lines.all : this.lines.all.slice(0, -1);
    return lines.map(({ number, source, unit, segments }) => {
      const machine = segments.filter((segment) => !this.corrections.of(segment));
      return {
        id: unit?.id ?? String(number),
        source: unit?.original || source,
        translation: segments
          .map((segment) => this.corrections.of(segment) ?? segment.translation)
          .reduce((before, after) => before + spaceBetween(before, after) + after, ""),
        dialect: segments.find(({ dialect }) => dialect)?.dialect ?? null,
        confidence: LEVELS.find((level) => machine.some(({ confidence }) => confidence === level)) ?? null,
        warnings: [...new Map(machine.flatMap(({ warnings }) => warnings).map((w) => [w.message, w])).values()],
      };
    });
  }
}
