// The draft and the corrections, kept in the browser. Each record carries its format's version.

const FORMAT = 1;

export class Stored {
  constructor(key, blank, onProblem) {
    Object.assign(this, { key, blank, onProblem });
    this.load();
  }

  load() {
    this.value = structuredClone(this.blank);
    this.writable = true;
    try {
      const saved = JSON.parse(localStorage.getItem(this.key)) ?? { format: FORMAT };
      if (saved.format !== FORMAT) throw new Error("another format");
      Object.assign(this.value, saved);
    } catch {
      // What a later version wrote must not be written over.
      this.writable = false;
      this.onProblem("Your saved work could not be opened, and is left as it is. New work will not be saved, so download it.");
    }
  }

  save(changes) {
    Object.assign(this.value, changes);
    try {
      if (this.writable) localStorage.setItem(this.key, JSON.stringify({ ...this.value, format: FORMAT }));
    } catch {
      this.onProblem("The browser has no room to save this work. Download it before you leave.");
    }
  }
}

// A correction belongs to a sentence's normal form, so it holds wherever the sentence moves.
export class Corrections {
  constructor(onProblem) {
    this.stored = new Stored("coptic-serve.corrections", { sentences: {} }, onProblem);
    addEventListener("storage", ({ key }) => key === this.stored.key && this.stored.load());
  }

  static key = (segment) => segment.normal.replace(/[^\p{L}]/gu, "");

  of(segment) {
    return segment.kind === "coptic" ? this.stored.value.sentences[Corrections.key(segment)]?.english : undefined;
  }

  set(segment, english) {
    const { sentences } = this.stored.value;
    delete sentences[Corrections.key(segment)];
    if (english.trim() && english !== segment.translation) {
      sentences[Corrections.key(segment)] = { coptic: segment.normal, dialect: segment.dialect, english };
    }
    this.stored.save({ sentences });
  }

  get rows() {
    return Object.values(this.stored.value.sentences).map(({ coptic, dialect, english }) => (
      { source: coptic, translation: english, dialect }
    ));
  }
}
