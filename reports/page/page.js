// The run as a whole: verdict, matrices, rule coverage and skips.

const MAX_SKIP_ROWS = 200;

function duration(seconds) {
  const minutes = Math.round(seconds / 60);

  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * @param {Report} report
 * @param {string | undefined} seed
 */
function drawVerdict(report, seed) {
  const { findings, error } = report;
  const count = (state) => findings.filter((finding) => statesOf(finding).includes(state)).length;
  const [mood, headline] = count("new") > 0 ? ["new", counted(count("new"), "new finding")]
    : error ? ["broken", "The run did not finish"] : ["fixed", "No new findings"];
  const unexamined = sum(report.targets.map((target) => target.unexamined));
  const tally = (n, label) => html("li", {}, html("b", {}, number(n)), ` ${label}`);

  document.title = `crosscall: ${headline}`;
  byId("verdict").className = mood;
  append(byId("verdict"),
    html("div", {},
      html("h1", {}, headline),
      html("p", { class: "muted" },
        `${counted(report.signatures, "signature")} in ${duration(report.elapsed_s)}`,
        seed && [", with ", html("code", {}, `--seed ${seed}`)],
        report.against && [", against ", html("code", {}, report.against)])),
    html("ul", { class: "tallies" },
      ["new", "known", "fixed"].map((status) => tally(count(status), status)),
      count("not replayed") > 0 && tally(count("not replayed"), "not replayed"),
      Object.values(CHANGES).map(([one, many]) =>
        count(one) > 0 && tally(count(one), count(one) === 1 ? one : many))),
    error && html("p", { class: "notice" }, html("b", {}, "The run is not whole: "), error),
    unexamined > 0 && html("p", { class: "notice" },
      `${number(unexamined)} more failed, and the run stopped before they were examined.`),
    report.targets.map(({ name, sides }) => sides[0]?.checks?.filter((check) => !check.ran)
      .map((check) => html("p", { class: "notice" },
        html("b", {}, `${name} was not checked by ${check.name}: `), check.reason))));
}

/**
 * @param {Target["matrix"][0] | undefined} pair
 * @param {() => void} choose
 */
function matrixCell(pair, choose) {
  if (!pair?.ran) return html("td", { class: "idle", title: "not run" }, "–");
  const figures = [html("b", {}, number(pair.failed)), html("small", {}, ` of ${number(pair.ran)}`)];

  if (pair.failed === 0) return html("td", { class: "passes" }, figures);
  const button = html("button", { type: "button", title: `${pair.caller} calls ${pair.callee}` },
    figures);

  button.addEventListener("click", choose);
  return html("td", { class: "fails" }, button);
}

/** So that "clang -O0" wraps at its space rather than after its hyphen. */
function inWords(name) {
  return name.split(" ").map((word, i) =>
    [i > 0 && " ", html("span", { class: word.startsWith("-") && "option" }, word)]);
}

/**
 * @param {Target} target
 * @param {FindingList} list
 */
function matrixCard(target, list) {
  const names = unique(target.matrix.map((pair) => pair.caller));
  const versions = new Map(target.sides.map((side) => [side.name, side.version]));
  const checks = target.sides[0]?.checks?.filter((check) => check.ran).map((check) => check.name);
  const hasEngine = target.rules.length > 0 || target.silent > 0;
  const cell = (caller, callee) => matrixCell(
    target.matrix.find((pair) => pair.caller === caller && pair.callee === callee), () => {
      list.showOnly(target.name, { caller, callee });
      byId("findings").scrollIntoView();
      byId("filter-clear").focus({ preventScroll: true });
    });

  return html("div", { class: "card" },
    html("h3", {}, target.name, html("small", {},
      ` ${counted(target.signatures, "signature")}`,
      hasEngine && `; the ABI is silent on ${number(target.silent)}`,
      checks && `; checked by ${listed(checks)}`)),
    scrolling(`The matrix of ${target.name}`, html("table", { class: "matrix" },
      html("thead", {}, html("tr", {}, html("td", {}, "caller ↓ callee →"),
        names.map((name) => html("th", { scope: "col" }, inWords(name))))),
      html("tbody", {}, names.map((caller) => html("tr", {},
        html("th", { scope: "row" }, inWords(caller), html("small", {}, versions.get(caller))),
        names.map((callee) => cell(caller, callee))))))));
}

/** @param {Target} target */
function coverageCard({ name, rules, silent_because: silences }) {
  const exercised = rules.filter((rule) => rule.signatures > 0);
  const missed = rules.filter((rule) => rule.signatures === 0);
  const part = (kind, heading, rows) => rows.length > 0 && html("details", { class: kind },
    html("summary", {}, `${heading} (${rows.length})`),
    plainTable("rules", ["Rule or reason", "Signatures"], rows.map(([text, n]) => [text, number(n)])));
  const rowsOf = (some) => some.map((rule) => [rule.rule, rule.signatures]);

  return html("div", { class: "card" },
    html("h3", {}, name, html("small", {}, ` ${exercised.length} of ${rules.length} rules`)),
    html("div", { class: "meter", "aria-hidden": "true" }, [...exercised, ...missed].map((rule) =>
      html("i", { class: rule.signatures > 0 && "on", title: rule.rule }))),
    part("missed", "Not exercised", rowsOf(missed)),
    part("exercised", "Exercised", rowsOf(exercised)),
    part("silent", "Where the ABI is silent", Object.entries(silences)));
}

/** @param {Skip[]} skips */
function skipTable(skips) {
  if (skips.length === 0) return html("p", { class: "muted" }, "Nothing was skipped.");
  const groups = [...groupBy(skips, (s) => JSON.stringify([s.target, s.side, s.reason])).values()];
  const rows = groups.slice(0, MAX_SKIP_ROWS).map((group) => {
    const [first] = group, others = sum(group.map((skip) => skip.count)) - 1;

    return [first.target, first.side ?? "every side",
      first.function + (others > 0 ? ` and ${number(others)} more` : ""), first.reason];
  });

  return [
    plainTable("skips", ["Target", "Side", "Functions", "Reason"], rows),
    groups.length > rows.length && html("p", { class: "muted" }, "report.json lists further skips."),
  ];
}

function main() {
  const json = byId("report").textContent;
  /** @type {Report} */
  const report = JSON.parse(json);
  const list = new FindingList(report);

  // A seed can have more digits than a JavaScript number holds.
  drawVerdict(report, json.match(/"seed": (\d+)/)?.[1]);
  append(byId("matrices"), report.targets.map((target) => matrixCard(target, list)));
  drawChart(report);
  append(byId("coverage"), report.targets.map(coverageCard));
  append(byId("skipped"), skipTable(report.skipped));
  addEventListener("hashchange", () => list.followLink());
  list.followLink();
}

main();
