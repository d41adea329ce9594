// Bar and line charts as SVG, with their data as a table.
// Chart libraries need inline styles, which the page's security policy forbids.

import { el, put, svg } from "./dom.js";

const NARROWEST = 200;
const number = (value) => (value == null ? "" : value.toLocaleString("en"));
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export function chart(spec) {
  const isLine = spec.chart_type === "line";
  const labels = isLine ? [...new Set(spec.series.flatMap(({ data }) => data.map(({ x }) => x)))] : spec.categories;
  const series = spec.series.map(({ label, data }) => ({
    label,
    values: isLine ? labels.map((x) => data.find((point) => point.x === x)?.y) : data,
  }));
  const names = labels.map(String);
  // Names need a row each. Years read best from left to right.
  const inRows = !isLine && (spec.layout === "horizontal" || names.some((name) => name.length > 5));
  const draw = (width) => (inRows ? rows(names, series, width) : columns(names, series, width, isLine));
  const legend = series.map(({ label }, s) => el("span", { class: hue(s) }, label));
  return el(
    "figure",
    { class: "chart" },
    el("figcaption", {}, spec.title),
    series.length > 1 && el("p", { class: "legend" }, legend),
    plot(`${spec.chart_type} chart: ${spec.title}`, draw),
    el("details", {}, el("summary", {}, "Data as a table"), table(spec.x_label, names, series)),
  );
}

// Drawn anew for each width, so that its text keeps its size. The height is the same at any width.
function plot(name, draw) {
  const drawing = svg("svg", { height: draw(NARROWEST).height, role: "img", "aria-label": name });
  const frame = el("div", { class: "plot" }, drawing);
  new ResizeObserver(() => put(drawing, draw(Math.max(frame.clientWidth, NARROWEST)).marks)).observe(frame);
  return frame;
}

const hue = (s) => `hue-${s % 4}`;
const largest = (series) => Math.max(1, ...series.flatMap(({ values }) => values.map((value) => value ?? 0)));
const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);
const tip = (name, one, value) => svg("title", {}, `${name}, ${one.label}: ${number(value)}`);

function rows(names, series, width) {
  const bar = 14;
  // A comparison's rows are different measures, such as papers and citations, so each has its own scale.
  const top = (n) => (series.length > 1 ? Math.max(1, ...series.map(({ values }) => values[n] ?? 0)) : largest(series));
  const row = 26 + series.length * (bar + 2);
  const marks = names.map((name, n) => [
    text(0, n * row + 14, "start", shorten(name, width / 7)),
    series.map((one, s) => {
      const value = one.values[n];
      const [length, y] = [((value ?? 0) / top(n)) * (width - 60), n * row + 20 + s * (bar + 2)];
      const box = { y, width: length, height: bar, rx: 2, class: hue(s) };
      return [svg("rect", box, tip(name, one, value)), text(length + 6, y + 11, "start", number(value))];
    }),
  ]);
  return { height: names.length * row, marks };
}

function columns(names, series, width, isLine) {
  const [height, base, ticks] = [220, 195, ticksUpTo(largest(series))];
  const left = 12 + 7 * number(ticks.at(-1)).length;
  const band = (width - left) / Math.max(names.length, 1);
  const x = (n) => left + band * (n + 0.5);
  const y = (value) => base - ((value ?? 0) / ticks.at(-1)) * (base - 10);
  const bar = Math.min((band * 0.7) / series.length, 44);
  const point = (one, s, value, n) => {
    const shape = isLine
      ? { cx: x(n), cy: y(value), r: 3.5 }
      : { x: x(n) + bar * (s - series.length / 2), y: y(value), width: bar, height: base - y(value), rx: 2 };
    return svg(isLine ? "circle" : "rect", { ...shape, class: hue(s) }, tip(names[n], one, value));
  };
  const path = ({ values }) => values.map((value, n) => `${x(n)},${y(value)}`).join(" ");
  const marks = [
    ticks.map((tick) => [
      svg("line", { x1: left, x2: width, y1: y(tick), y2: y(tick) }),
      text(left - 6, y(tick) + 4, "end", number(tick)),
    ]),
    names.map((name, n) => n % Math.ceil(42 / band) === 0 && text(x(n), base + 18, "middle", shorten(name, 10))),
    series.map((one, s) => [
      isLine && svg("polyline", { points: path(one), class: hue(s) }),
      one.values.map((value, n) => point(one, s, value, n)),
    ]),
  ];
  return { height, marks };
}

// Round steps from 0 to just past `most`.
function ticksUpTo(most) {
  const power = 10 ** Math.max(Math.floor(Math.log10(most / 4)), 0);
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => most / size <= 5);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, n) => n * step);
}

function table(heading, names, series) {
  const headings = [heading, ...series.map(({ label }) => label)].map((name) => el("th", { scope: "col" }, name));
  const lines = names.map((name, n) =>
    el("tr", {}, el("th", { scope: "row" }, name), series.map(({ values }) => el("td", {}, number(values[n])))),
  );
  return el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, lines));
}
