// The list of findings and its filters. There may be thousands, so the list grows on request, and
// a finding is drawn only once it is opened.

const PAGE_LENGTH = 100;
const MAX_NAMED_FUNCTIONS = 20;
const CHANGES = {
  regression: ["regression", "regressions"],
  fix: ["fix", "fixes"],
  silent: ["change where the ABI is silent", "changes where the ABI is silent"],
  other: ["other change", "other changes"],
};

/** @param {Finding} finding */
const wasSeen = (finding) => finding.status !== "fixed" && !finding.not_replayed;
/** Its status, and whatever else the status filter can pick it by. */
const statesOf = (finding) =>
  [finding.status, finding.not_replayed && "not replayed", CHANGES[finding.change]?.[0]]
    .filter(Boolean);
const sidesOf = (finding) => finding.pairs.flatMap((pair) => [pair.caller, pair.callee]);
const code = (text) => html("pre", { tabindex: 0 }, text.trimEnd());

/** @param {Finding} finding */
function findingFacts(finding) {
  const { at_fault: atFault, functions } = finding;
  const unnamed = functions.length - MAX_NAMED_FUNCTIONS;
  const blame = finding.reduced || finding.silence ? "Nobody" : "Not judged";
  const facts = {
    "Not replayed": finding.not_replayed,
    [finding.status === "fixed" ? "Was at fault" : "At fault"]:
      atFault.length > 0 ? html("b", { class: "bad" }, listed(atFault)) : blame,
    "Rule": finding.rule,
    "No rule": finding.silence,
    [finding.suite === "header" ? "Reached by" : "Shown by"]:
      functions.slice(0, MAX_NAMED_FUNCTIONS).join(", ") +
      (unnamed > 0 ? ` and ${number(unnamed)} more` : ""),
    "Declared at": finding.locations.slice(0, MAX_NAMED_FUNCTIONS)
      .map(({ name, file, line }) => `${file}:${line} (${name})`).join(", "),
  };

  return html("dl", {}, Object.entries(facts).map(([name, fact]) =>
    fact && [html("dt", {}, name), html("dd", {}, fact)]));
}

/** @param {Finding} finding */
function failingPairs({ kind, pairs, table }) {
  const isCompilers = kind !== "call" && kind !== "layout";

  return html("details", { open: !table && "" },
    html("summary", {}, counted(pairs.length, isCompilers ? "message" : "failing pair")),
    isCompilers
      ? plainTable("pairs", ["Side", "Message"], pairs.map((pair) => [pair.caller, pair.what]))
      : plainTable("pairs", ["Caller", "Callee", "What goes wrong"],
        pairs.map((pair) => [pair.caller, pair.callee, pair.what])));
}

/** @param {Finding} finding */
function findingBody(finding) {
  const id = encodeURIComponent(finding.id);

  return html("div", { class: "body" },
    code(finding.declaration),
    findingFacts(finding),
    findingPicture(finding),
    failingPairs(finding),
    finding.nearest_passing && html("details", {},
      html("summary", {}, "The nearest signature that passes"), code(finding.nearest_passing)),
    html("p", { class: "muted footer" },
      html("a", { href: `#${id}` }, "Link to this finding"),
      wasSeen(finding) && html("a", { href: `findings/${id}/report.md` }, "report.md"),
      html("span", {}, `${finding.kind} on ${finding.target} (${finding.variant})`),
      wasSeen(finding) && finding.suite !== "header" && html("span", {},
        `${counted(finding.occurrences, "signature")}, the first after ${finding.first_seen_s} s`)));
}

/** @param {Finding} finding */
function findingItem(finding) {
  const gist = (finding.functions.length > 0 ? `${finding.functions[0]}: ` : "") +
    finding.declaration.slice(0, 300).replace(/\s+/g, " ");
  const item = html("details", { id: finding.id, class: "finding" }, html("summary", {},
    html("span", { class: `badge ${finding.status}` }, finding.status),
    html("span", { class: "title" }, finding.title,
      finding.not_replayed && html("span", { class: "badge" }, "not replayed"),
      !finding.reduced && html("span", { class: "badge" }, "not reduced"),
      html("code", { class: "gist" }, gist)),
    html("code", { class: "muted" }, finding.id)));

  // The toggle event comes too late for scrolling to an item, hence draw().
  item.draw = () => item.children.length > 1 || item.append(findingBody(finding));
  item.addEventListener("toggle", item.draw);
  return item;
}

class FindingList {
  /** @param {Report} report */
  constructor(report) {
    this.all = report.findings;
    this.matching = [];
    /** @type {?Pair} from the matrix */
    this.pair = null;
    /** @type {Map<Finding, string>} */
    this.searchTexts = new Map();
    this.addChoices(report);
    byId("filters").hidden = this.all.length === 0;
    byId("filters").addEventListener("input", () => this.update());
    byId("filters").addEventListener("submit", (event) => event.preventDefault());
    byId("filter-clear").addEventListener("click", () => this.showOnly("", null));
    byId("more").addEventListener("click", () => {
      const first = byId("list").children.length;

      this.growTo(first + 10 * PAGE_LENGTH);
      byId("list").children[first].firstChild.focus();
    });
    this.update();
  }

  addChoices({ targets, findings }) {
    const options = (names, prefix = "") =>
      unique(names).map((name) => html("option", { value: prefix + name }, name));
    const group = (label, names, prefix) =>
      names.length > 0 && html("optgroup", { label }, options(names, prefix));

    append(byId("filter-target"), options(targets.map((target) => target.name)));
    append(byId("filter-status"), options(findings.flatMap(statesOf)));
    append(byId("filter-side"),
      group("At fault", findings.flatMap((finding) => finding.at_fault), "fault:"),
      group("In a failing pair", findings.flatMap(sidesOf), "pair:"));
  }

  searchText(finding) {
    if (!this.searchTexts.has(finding))
      this.searchTexts.set(finding, [
        finding.id, finding.kind, finding.title, finding.declaration, finding.rule,
        finding.silence, finding.functions, finding.pairs.map((pair) => pair.what),
      ].join("\n").toLowerCase());
    return this.searchTexts.get(finding);
  }

  update() {
    const [target, side, status, text] =
      ["target", "side", "status", "text"].map((name) => byId(`filter-${name}`).value);
    const sideName = side.slice(side.indexOf(":") + 1), { pair } = this;
    const sidesToMatch = side.startsWith("fault:") ? (finding) => finding.at_fault : sidesOf;
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);

    this.matching = this.all.filter((finding) =>
      (!target || finding.target === target) &&
      (!side || sidesToMatch(finding).includes(sideName)) &&
      (!status || statesOf(finding).includes(status)) &&
      (!pair || finding.pairs.some((p) => p.caller === pair.caller && p.callee === pair.callee)) &&
      words.every((word) => this.searchText(finding).includes(word)));
    byId("count").textContent = this.all.length === 0 ? "No findings." : printable(
      `${number(this.matching.length)} of ${counted(this.all.length, "finding")}` +
      (pair ? `, where ${pair.caller} calls ${pair.callee}` : ""));
    byId("list").replaceChildren();
    this.growTo(PAGE_LENGTH);
    if (this.matching.length > 0) this.open(0);
  }

  growTo(length) {
    const list = byId("list");

    append(list, this.matching.slice(list.children.length, length).map(findingItem));
    byId("more").hidden = list.children.length === this.matching.length;
  }

  open(index) {
    this.growTo(index + 1);
    const item = byId("list").children[index];

    item.draw();
    item.open = true;
    return item;
  }

  /**
   * @param {string} target or "" for all
   * @param {?Pair} pair
   */
  showOnly(target, pair) {
    byId("filters").reset();
    byId("filter-target").value = target;
    this.pair = pair;
    this.update();
  }

  /** Goes to the finding that the address names, if any, even where the filters hide it. */
  followLink() {
    const finding = this.all.find(({ id }) => `#${encodeURIComponent(id)}` === location.hash);

    if (!finding) return;
    if (!this.matching.includes(finding)) this.showOnly("", null);
    const item = this.open(this.matching.indexOf(finding));

    item.scrollIntoView();
    item.firstChild.focus({ preventScroll: true });
  }
}
