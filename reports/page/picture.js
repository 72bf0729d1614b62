// A value byte by byte: its members, and below them where each side puts those bytes.
// It is a table with a column between every two bit offsets at which something starts or ends.

const MEMBERS_ROW = "";
const MAX_RULED_BYTES = 32; // a longer stretch in which nothing starts or ends is one column

/** @param {Span} span */
const endOf = (span) => span.offset_bits + span.size_bits;
const isWholeSize = (span) => span.text === "";
const sameSpan = (a, b) =>
  a.offset_bits === b.offset_bits && a.size_bits === b.size_bits && a.text === b.text;

/** The bit offsets between columns, in order. */
function edgesOf(spans) {
  const ascending = (a, b) => a - b;
  const exact = [0, ...spans.flatMap((span) => [span.offset_bits, endOf(span)])];
  const bytes = unique(exact.flatMap((bit) => [Math.floor(bit / 8), Math.ceil(bit / 8)]));
  const ruled = bytes.sort(ascending).flatMap((byte, i) => {
    const length = bytes[i + 1] - byte;

    return length <= MAX_RULED_BYTES ? Array.from({ length }, (_, n) => byte + n) : [byte];
  });

  return unique([...exact, ...ruled.map((byte) => 8 * byte)]).sort(ascending);
}

function byteRuler(edges) {
  const bytes = edges.filter((bit) => bit % 8 === 0);
  const cells = bytes.slice(1).map((end, i) => {
    const first = bytes[i] / 8, last = end / 8 - 1;

    return html("th", {
      scope: "col",
      colspan: edges.indexOf(end) - edges.indexOf(bytes[i]),
      class: first % 8 === 0 && "eighth",
    }, first === last ? `${first}` : `${first}..${last}`);
  });

  return html("tr", { class: "ruler" }, html("th", { scope: "row" }, "byte"), cells);
}

/** Members of a union overlap, so each goes on the first line that has room for it. */
function lanesOf(spans) {
  const lanes = [[]];

  for (const span of spans) {
    const lane = lanes.find((own) => own.length === 0 || endOf(own.at(-1)) <= span.offset_bits);

    if (lane) lane.push(span);
    else lanes.push([span]);
  }
  return lanes;
}

function extentOf(span) {
  const unit = (span.offset_bits | span.size_bits) % 8 === 0 ? 8 : 1;
  const first = span.offset_bits / unit, last = endOf(span) / unit - 1;
  const noun = unit === 8 ? "byte" : "bit";

  return first === last ? `${noun} ${first}` : `${noun}s ${first}..${last}`;
}

/** @param {string} place such as "rdi", "stack+8" or "[x0]+8" */
function classOfPlace(place) {
  if (place === "not seen") return "unseen";
  if (place.startsWith("[")) return "indirect";
  return place.startsWith("stack") ? "stack" : "register";
}

/**
 * @param {number[]} edges
 * @param {Span[]} lane
 * @param {(span: Span) => string} classOf
 * @param {(bit: number) => boolean} isPadding
 */
function laneCells(edges, lane, classOf, isPadding) {
  const cells = [];

  for (let column = 0; column + 1 < edges.length;) {
    const span = lane.find((own) => own.offset_bits === edges[column]);
    const colspan = span ? Math.max(edges.indexOf(endOf(span)) - column, 1) : 1;

    cells.push(span
      ? html("td", { colspan, title: extentOf(span) },
        html("div", { class: `span ${classOf(span)}` }, span.text))
      : html("td", { class: isPadding(edges[column]) && "padding" }));
    column += colspan;
  }
  return cells;
}

/**
 * @param {number[]} edges
 * @param {Row} row
 * @param {Span[]} spans the row's own
 * @param {(span: Span) => boolean} differs
 */
function pictureRows(edges, row, spans, differs) {
  const whole = spans.find(isWholeSize), parts = spans.filter((span) => span !== whole);
  const covers = (bit) => (span) => span.offset_bits <= bit && bit < endOf(span);
  const isPadding = (bit) => whole !== undefined && covers(bit)(whole) && !parts.some(covers(bit));
  const mark = row.note === "differs" ? "differs" : "other-camp";
  const classOf = (span) =>
    `${whole ? "member" : classOfPlace(span.text)} ${differs(span) ? mark : ""}`;
  const lanes = lanesOf(parts), rowspan = lanes.length;
  const stands = spans.some(differs);
  const note = row.note === "differs" ? stands && "≠ differs" : row.note;

  return html("tbody", { class: stands && mark }, lanes.map((lane, i) => html("tr", {},
    i === 0 && html("th", { scope: "row", rowspan }, row.label || "members"),
    laneCells(edges, lane, classOf, isPadding),
    i === 0 && html("td", { class: "note", rowspan }, note))));
}

/**
 * @param {string} name
 * @param {Span[]} spans
 * @param {Row[]} rows of the finding's table
 */
function valuePicture(name, spans, rows) {
  const edges = edgesOf(spans), byRow = groupBy(spans, (span) => span.row);
  const sides = rows.filter((row) => byRow.has(row.label));
  // A row with a note is held to those without one, which follow the ABI, or to the first camp.
  const standard = sides.filter((row) => row.note === null || row.note === "camp 1");
  const expected = standard.flatMap((row) => byRow.get(row.label));
  const byteWidth = Math.min(Math.max(280 / edges.at(-1), 1.5), 4);
  const columns = edges.slice(1).map((end, i) => {
    const column = html("col", {});

    column.style.width = `${byteWidth * Math.min((end - edges[i]) / 8, 4)}rem`;
    return column;
  });
  const bodies = [{ label: MEMBERS_ROW, note: null }, ...sides]
    .filter((row) => byRow.has(row.label))
    .map((row) => pictureRows(edges, row, byRow.get(row.label), (span) =>
      row.note !== null && !expected.some((other) => sameSpan(span, other))));

  return scrolling(`The bytes of ${name}`, html("table", { class: "picture" },
    html("caption", {}, name), html("colgroup", {}, html("col", {}), columns, html("col", {})),
    html("thead", {}, byteRuler(edges)), bodies));
}

function pictureKey(pictures) {
  const names = {
    register: "register", stack: "stack", indirect: "through a pointer", padding: "padding",
  };
  const used = Object.keys(names).filter((kind) => pictures.querySelector(`.${kind}`));

  return html("p", { class: "key" },
    used.map((kind) => html("span", {}, html("i", { class: kind }), names[kind])));
}

/** @param {Finding} finding */
function findingPicture({ picture, table }) {
  if (!table) return null;
  const values = [...groupBy(picture, (span) => span.value)];
  const pictures = html("div", { class: "pictures" },
    values.map(([name, spans]) => valuePicture(name, spans, table.rows)));
  // A picture cannot show an alignment, so a layout keeps its figures.
  const needsFigures = !picture.some((span) => span.row === MEMBERS_ROW);

  return [
    values.length > 0 && [pictures, pictureKey(pictures)],
    needsFigures && plainTable("figures", ["", ...table.columns, ""], table.rows.map((row) => [
      row.label, ...row.cells,
      row.note === "differs" ? html("b", { class: "bad" }, "≠ differs") : row.note,
    ])),
  ];
}
