// The scripts of this folder are joined into one module, this one first and page.js last.
// docs/reports.md describes these members.

/**
 * @typedef {{value: string, row: string, offset_bits: number, size_bits: number,
 *            text: string}} Span
 * @typedef {{label: string, cells: string[], note: ?string}} Row
 * @typedef {{caller: string, callee: string}} Pair
 * @typedef {{id: string, status: string, change?: string, not_replayed?: string, kind: string,
 *            target: string, variant: string, suite: string, title: string, functions: string[],
 *            locations: {name: string, file: string, line: number}[],
 *            declaration: string, reduced: boolean, pairs: (Pair & {what: string})[],
 *            at_fault: string[], rule: ?string, silence: ?string,
 *            table?: {columns: string[], rows: Row[]}, picture: Span[],
 *            nearest_passing: ?string, occurrences: number, first_seen_s: number}} Finding
 * @typedef {{name: string, version: ?string,
 *            checks?: {name: string, ran: boolean, reason?: string}[]}} Side
 * @typedef {{name: string, signatures: number, silent: number, unexamined: number,
 *            silent_because: Object<string, number>, sides: Side[],
 *            matrix: (Pair & {ran: number, failed: number})[],
 *            rules: {rule: string, signatures: number}[]}} Target
 * @typedef {{function: string, target: string, side: ?string, reason: string,
 *            count: number}} Skip
 * @typedef {{error: ?string, signatures: number, seed?: number, against?: string,
 *            elapsed_s: number, targets: Target[], skipped: Skip[], findings: Finding[]}} Report
 * @typedef {Node | string | false | null | undefined | Child[]} Child
 */

const byId = (id) => document.getElementById(id);
const unique = (items) => [...new Set(items)];
const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);
const number = new Intl.NumberFormat("en").format;
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** Control characters would be invisible, or would reorder the text around them. */
function printable(text) {
  return text
    .replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)))
    .replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/**
 * The one way into the document: a string only ever becomes a text node.
 * @param {Element} parent
 * @param {...Child} children what is false or absent is left out
 */
function append(parent, ...children) {
  for (const child of children.flat(Infinity).filter(Boolean))
    parent.append(typeof child === "string" ? printable(child) : child);
  return parent;
}

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes))
    if (value !== false) element.setAttribute(name, value);
  return element;
}

/**
 * @param {string} tag
 * @param {Object<string, string | number | false>} attributes
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function html(tag, attributes, ...children) {
  return append(withAttributes(document.createElement(tag), attributes), children);
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);

  return append(withAttributes(element, attributes), children);
}

/** What is too wide scrolls by itself, also from the keyboard. */
function scrolling(label, content) {
  return html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, content);
}

/**
 * @param {string} name its class, and its label for a screen reader
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
function plainTable(name, headings, rows) {
  const head = html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)));
  const body = rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))));

  return scrolling(name, html("table", { class: `plain ${name}` }, html("thead", {}, head),
    html("tbody", {}, body)));
}

/** Like Map.groupBy, which older browsers lack. */
function groupBy(items, keyOf) {
  const groups = new Map();

  for (const item of items) {
    const key = keyOf(item);

    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
