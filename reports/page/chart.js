// Causes found over time: a line for each target, which steps up at each finding.

const CHART = { height: 220, left: 44, right: 24, top: 12, bottom: 26 };
const LINE_STYLES = 4;

/** The least of 1, 2, 5, 10, 20 ... that covers `extent` in `count` steps. */
function tickStep(extent, count) {
  const power = 10 ** Math.floor(Math.log10(Math.max(extent / count, 1)));

  return power * [1, 2, 5, 10].find((factor) => factor * power * count >= extent);
}

function ticks(extent, step) {
  return Array.from({ length: Math.floor(extent / step) + 1 }, (_, i) => i * step);
}

/**
 * @param {{name: string, times: number[]}[]} series
 * @param {number} seconds
 * @param {number} width in pixels, so that text keeps its size on any screen
 */
function stepChart(series, seconds, width) {
  const most = Math.max(...series.map(({ times }) => times.length));
  const countStep = tickStep(most, 4), top = countStep * Math.ceil(most / countStep);
  const [unit, unitName] = seconds > 18000 ? [3600, "h"] : seconds > 300 ? [60, "min"] : [1, "s"];
  const right = width - CHART.right, bottom = CHART.height - CHART.bottom;
  const x = (time) => Math.round(CHART.left + (time / seconds) * (right - CHART.left));
  const y = (count) => Math.round(bottom - (count / top) * (bottom - CHART.top));
  const label = series.map(({ name, times }) =>
    `${name}: ${counted(times.length, "cause")}, the last after ${times.at(-1)} s`).join("; ");

  return svg("svg", { width, height: CHART.height, role: "img", "aria-label": label },
    ticks(top, countStep).map((count) => [
      svg("path", { class: "grid", d: `M${CHART.left} ${y(count)}H${right}` }),
      svg("text", { x: CHART.left - 8, y: y(count) + 4, "text-anchor": "end" }, number(count)),
    ]),
    ticks(seconds / unit, tickStep(seconds / unit, width / 90)).map((time) => svg("text",
      { x: x(time * unit), y: bottom + 18, "text-anchor": "middle" }, `${time} ${unitName}`)),
    series.map(({ times }, i) => svg("path", {
      class: `line line-${i % LINE_STYLES}`,
      d: `M${x(0)} ${y(0)}${times.map((time, n) => `H${x(time)}V${y(n + 1)}`).join("")}H${right}`,
    })));
}

/** @param {Report} report */
function drawChart(report) {
  const series = [...groupBy(report.findings.filter(wasSeen), (finding) => finding.target)]
    .map(([name, own]) => ({ name, times: own.map((f) => f.first_seen_s).sort((a, b) => a - b) }));

  if (series.length === 0) {
    append(byId("chart"), html("p", { class: "muted" }, "No cause was found."));
    return;
  }
  const seconds = Math.max(1, report.elapsed_s, ...series.map(({ times }) => times.at(-1)));
  const plot = html("div", { class: "plot" });
  const redraw = () => plot.replaceChildren(stepChart(series, seconds, plot.clientWidth));

  append(byId("chart"), plot, html("p", { class: "key" }, series.map(({ name, times }, i) =>
    html("span", {},
      svg("svg", { width: 28, height: 10 },
        svg("path", { class: `line line-${i % LINE_STYLES}`, d: "M0 5H28" })),
      `${name}: ${number(times.length)}`))));
  redraw();
  new ResizeObserver(redraw).observe(plot);
}
