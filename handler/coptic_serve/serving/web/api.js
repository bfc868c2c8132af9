// The server's routes. Every failure becomes an Error whose message says what to do next.

const PREFIX = new URL("..", import.meta.url).href;
const BUSY_TRIES = 4;

const ADVICE = {
  NoCopticError:
    "No Coptic letters were found. If the text was typed in a Coptic Standard font or in Greek " +
    "transliteration, choose that under “Options and glossary”.",
  401: "This server needs an API key. Ask its operator.",
  413: "That is more than the server takes at once. Try a smaller part.",
  429: "Too many requests came from here. Wait a moment, then try again.",
  503: "The server is busy. Wait a moment, then try again.",
};

async function post(route, body, signal) {
  const form = body instanceof FormData;
  for (let tried = 1; ; tried++) {
    let response;
    try {
      response = await fetch(PREFIX + route, {
        method: "POST",
        headers: form ? {} : { "Content-Type": "application/json" },
        body: form ? body : JSON.stringify(body),
        signal,
      });
    } catch {
      throw new Error("The server cannot be reached. Your text is safe here. Check the connection, then try again.");
    }
    if (response.ok) return response;
    if ([429, 503].includes(response.status) && tried < BUSY_TRIES) {
      await new Promise((resume) => setTimeout(resume, 400 * tried));
      continue;
    }
    const { type, message } = await response.json().catch(() => ({}));
    const own = response.status === 400 || type === "LimitError";
    const advice = ADVICE[type] ?? (own ? message : null) ?? ADVICE[response.status];
    const error = new Error(
      (advice ?? "The server failed. Your text is safe here. Try again in a moment.")
        .replace(/with --(column|encoding)/g, "under “Options and glossary”"),
    );
    throw Object.assign(error, { type });
  }
}

export async function translate(text, options, signal) {
  const request = { text, ...options, overflow: "split", details: true };
  return (await post("", request, signal)).json();
}

export async function readFile(file, column, encoding) {
  const form = new FormData();
  form.append("name", file.name);
  if (column) form.append("column", column);
  if (encoding) form.append("encoding", encoding);
  form.append("file", file.slice(0, file.size, "application/octet-stream"), "upload");
  return (await post("read", form)).json();
}

export async function download(to, rows, name) {
  const response = await post("write", { to, rows });
  const suffix = /\.\w+(?=")/.exec(response.headers.get("Content-Disposition"));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name + suffix;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
