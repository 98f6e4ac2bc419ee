// Shows the steps that page.c lists. Text only ever goes into text nodes.
"use strict";

/** @typedef {{text: string, ask?: string, choices?: string[], answer?: number}} Note */
/** @typedef {{panes: number[], said: [string, string][]}} Side */
/** @typedef {{step: number, sides: Side[], notes: Note[], stop: boolean}} Step */
/** @typedef {{at: Step, note?: Note, asks?: boolean, answers?: boolean}} Page */

const STEP_MILLISECONDS = 450;
const BLOCKS = { "█": "block", "▀": "block upper", "▄": "block lower" };

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);

// A side that stands still while the other moves keeps its last words.
run.steps.forEach((at, k) =>
  at.sides.forEach((side, i) => {
    if (k && !side.said.length) side.said = run.steps[k - 1].sides[i].said;
  }));

/** A step has a page for each note, and two for a question. @type {Page[]} */
const pages = run.steps.flatMap((at) =>
  at.notes.length
    ? at.notes.flatMap((note) =>
        note.ask ? [{ at, note, asks: true }, { at, note, answers: true }] : [{ at, note }])
    : [{ at }]);
const last = pages.length - 1;
let place = 0;
let timer = 0;

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** One of xterm's colours from 16 on, plus one; 0 is none. @type {(number: number) => string} */
function colour(number) {
  if (!number) return "";
  const index = number - 1;
  const levels = [36, 6, 1].map((weight) => {
    const level = Math.floor((index - 16) / weight) % 6;
    return index >= 232 ? 8 + 10 * (index - 232) : level && 55 + 40 * level;
  });
  return `rgb(${levels})`;
}

/** The style's fields are in snapshot.c. @type {(style: number, text: string) => HTMLElement} */
function drawRun(style, text) {
  // What is not ASCII may come from another font, so it gets a box of one cell.
  const pieces = text.split(/([^]\p{M}+|[^ -~])/u);
  const span = element("span", style & 8 ? "double" : "",
    ...pieces.map((piece, i) => (i % 2 ? element("i", BLOCKS[piece] ?? "", piece) : piece)));
  span.style.fontWeight = style & 1 ? "bold" : "";
  span.style.textDecoration = style & 2 ? "underline" : "";
  span.style.color = style & 4 ? "var(--paper)" : colour((style >> 4) & 511);
  span.style.background = style & 4 ? "var(--ink)" : colour(style >> 13);
  return span;
}

/** @type {(pre: HTMLElement, pane: number) => void} */
function drawPane(pre, pane) {
  pre.replaceChildren(...run.panes[pane].map((index) => {
    const row = run.rows[index];
    const line = element("div", "");
    for (let i = 0; i < row.length; i += 2) line.append(drawRun(row[i], row[i + 1]));
    return line;
  }));
}

/** @type {(page: Page, chosen: number) => HTMLElement[]} */
function readingOf({ note, asks, answers }, chosen) {
  if (!note) return [];
  if (asks) {
    const buttons = note.choices.map((choice, i) => {
      const button = element("button", "", element("b", "", `${i + 1}`), `\u2002${choice}`);
      button.onclick = () => answer(i + 1);
      return button;
    });
    return [element("div", "question", element("p", "", note.ask), ...buttons)];
  }
  const parts = answers ? [element("p", "asked", note.ask)] : [];
  if (answers && note.answer) {
    const right = chosen === note.answer;
    const remark = right ? "✓ Right! " : chosen ? "Not quite. " : "";
    parts.push(element("p", right ? "outcome right" : "outcome",
      `${remark}The answer is [${note.answer}] ${note.choices[note.answer - 1]}`));
  }
  return [...parts, element("p", "note", note.text)];
}

/** `chosen` is the reader's answer, or 0. @type {(wanted: number, chosen?: number) => void} */
function show(wanted, chosen = 0) {
  clearTimeout(timer);
  timer = 0;
  place = Math.max(0, Math.min(wanted, last));
  const page = pages[place];
  page.at.sides.forEach(({ panes, said }, i) => {
    const side = byId("sides").children[i];
    side.querySelectorAll("pre").forEach((pre, k) => drawPane(pre, panes[k]));
    const lines = page.at === run.steps[0] && !i ? [["", run.description], ...said] : said;
    side.querySelector(".said").replaceChildren(
      ...lines.map(([tone, text]) => element("p", tone, `${text} `)));
  });
  byId("reading").replaceChildren(...readingOf(page, chosen));
  byId("step").textContent = `step ${page.at.step} of ${pages[last].at.step}`;
  byId("slider").value = place;
  byId("back").disabled = place === 0;
  byId("forward").disabled = place === last;
  byId("next").disabled = place === last;
  byId("next").textContent = place === last ? "The end" : page.asks ? "Reveal" : "Go on ▸";
}

/** @type {(choice: number) => void} */
function answer(choice) {
  const { asks, note } = pages[place];
  if (asks && choice <= note.choices.length) show(place + 1, choice);
}

/** @type {(index: number) => boolean} */
const isStop = (index) => index <= 0 || index >= last || pages[index].at.stop;

/** Going back passes over an answer, so that its question is asked again.
 * @type {(index: number) => void} */
function backTo(index) {
  show(pages[index]?.answers ? index - 1 : index);
}

/** @type {(direction: number) => number} */
function nextStop(direction) {
  let index = place + direction;
  while (!isStop(index)) index += direction;
  return index;
}

/** Plays on to the next stop; if it is playing already, jumps there. @type {() => void} */
function goOn() {
  if (timer) return show(nextStop(1));
  show(place + 1);
  if (!isStop(place))
    timer = setTimeout(() => {
      timer = 0;
      goOn();
    }, STEP_MILLISECONDS);
}

/** @type {Record<string, () => void>} */
const actions = {
  ArrowLeft: () => backTo(place - 1),
  ArrowRight: () => show(place + 1),
  PageUp: () => backTo(nextStop(-1)),
  PageDown: goOn,
  Enter: goOn,
  " ": goOn,
  Home: () => show(0),
  End: () => show(last),
};

document.onkeydown = (event) => {
  const action = /^[1-9]$/.test(event.key) ? () => answer(+event.key) : actions[event.key];
  const pressesButton = event.target instanceof HTMLButtonElement && /^(Enter| )$/.test(event.key);
  if (!action || pressesButton || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
};
// A button that was clicked gives up the focus, or Enter would press it again.
document.onclick = (event) => event.detail && event.target.closest("button")?.blur();
byId("back").onclick = actions.ArrowLeft;
byId("forward").onclick = actions.ArrowRight;
byId("next").onclick = goOn;
byId("slider").max = last;
byId("slider").oninput = (event) => backTo(+event.target.value);

document.title = byId("title").textContent = run.title;
document.body.classList.toggle("two", run.sides.length > 1);
for (const { strategy, file, columns } of run.sides) {
  const side = byId("side").content.firstElementChild.cloneNode(true);
  const hand = run.sides.length > 1 ? ["Left", "Right"][byId("sides").children.length] : "";
  side.querySelector(".picture h2").textContent = [hand, strategy].filter(Boolean).join(": ") || "The threads";
  side.querySelector(".source h2").textContent = file;
  side.querySelector(".source pre").style.setProperty("--columns", columns);
  byId("sides").append(side);
}
show(0);
