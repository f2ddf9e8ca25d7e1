// From measurements to the tables of docs/performance.md.

export function median(times) {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
}

/** A number below 1,000 gets three significant figures at most, and a decimal only below 10. */
function cell(value) {
  if (typeof value !== "number") return value ?? "–";

  const rounded = value < 1000 ? Number(value.toPrecision(3)) : value;
  return rounded.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
}

/** A Markdown table, with a column for each key that any row has. */
export function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const alignments = columns.map((_, index) => (index === 0 ? "---" : "--:"));
  const body = rows.map((row) => columns.map((column) => cell(row[column])));
  return [columns, alignments, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
