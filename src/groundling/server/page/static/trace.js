// The folded trace under a reply.

import { isLocked } from "./api.js";
import { announce, button, count, el } from "./dom.js";

const MODES = { model: "written by the model", shortcut: "no model needed", fallback: "model-free" };
const VERDICTS = { true: "passed", false: "failed", null: "could not be made" };
const CHECKS = {
  veto: "that no closed answer or other secret is given away",
  tutor: "of the arithmetic, of what is called right or wrong, and that a step is left to the student",
  citations: "that each citation has a source",
  claims: "that each sentence is supported by its source",
  numbers: "that each figure comes from a source or a tool",
  evidence: "that the reply rests on a source or a tool",
  echo: "that the prompt is not copied out",
  schema: "that the data fits its schema",
};
const REVIEWS = {
  tutor: "for an answer given away in other words",
  verdict: "for what it says of the student's answer",
  claims: "against its sources",
  grade: "against the evidence",
};
const CAUSES = {
  submission: "A new wrong submission raises the level.",
  stuck: "The student asked for help or is not there yet, which raises the level by one.",
  time: "The student has spent a long time on this part.",
  unchanged: "Nothing raised the level: there was no new wrong submission, and no sign of being stuck.",
  choice: "The student guessed an option, and a guess gets no reaction.",
};

// `request` gives the request that this reply answered.
export function trace({ mode, usage, processingTimeMs, cached, trace: steps = [] }, request) {
  const { modelCalls, inputTokens, outputTokens } = usage;
  const spent = `${count(modelCalls, "model call")}, ${count(inputTokens, "token")} in, ${outputTokens} out`;
  return el(
    "details",
    { class: "trace" },
    el("summary", {}, `Trace: ${cached ? "cached" : MODES[mode]}, ${processingTimeMs.toLocaleString("en")} ms`),
    el("ol", {}, steps.map(step)),
    !steps.some(({ type }) => type === "model") && el("p", {}, "No model wrote a draft, so there was none to check."),
    el("p", {}, spent),
    button("Copy as curl", (event) => copy(curl(request()), event.target)),
  );
}

function step({ type, ms, ...facts }) {
  const [headline, detail] = described(type, facts);
  const time = el("span", {}, ms != null && `${ms} ms`);
  return el("li", {}, el("span", {}, headline), time, detail && el("pre", {}, detail));
}

function hint({ level, top, cause, capped }) {
  if (!top) return capped ? "The teacher's rule allows no hints here." : "This part has no hints to climb.";
  const end = level < top ? "" : capped ? " The teacher's rule allows no more." : " That is as far as the hints go.";
  return `Hint level ${level} of ${top}. ${CAUSES[cause]}${end}`;
}

function described(type, facts) {
  const verdict = VERDICTS[facts.passed];
  if (type === "model") return ["The model answered"];
  if (type === "hint") return [hint(facts)];
  if (type === "check") return [`Code's check ${CHECKS[facts.check] ?? `for “${facts.check}”`}: ${verdict}`];
  if (type === "review") {
    return [`A model's review of the draft ${REVIEWS[facts.check] ?? `for “${facts.check}”`}: ${verdict}`];
  }
  if (type === "gate") return [`The procedure's condition “${facts.step}” ${facts.passed ? "held" : "did not hold"}`];
  if (type === "understand") {
    return [`The model read the message, and “${facts.skill}” took it`, facts.request && fields(facts.request)];
  }
  if (type === "route") return [`“${facts.skill}” matched the message best, of ${facts.among.join(", ")}`];
  if (type === "intent") return [`As a service request it reads as “${facts.intent}”, confidence ${facts.confidence}`];
  if (type === "rewrite") return [`The question was reworded as “${facts.query}”`];
  if (type === "stop") return [`No more tools were called, because of ${facts.reason}`];
  if (type === "tool") return [`${facts.tool} ${JSON.stringify(facts.arguments)}`, facts.observation];
  if (type === "search") {
    return [`Searched for “${facts.query}”, threshold ${facts.threshold}`, facts.hits.map(fields).join("\n")];
  }
  return [type, fields(facts)];
}

function fields(facts) {
  const short = (value) =>
    typeof value === "string" ? value : JSON.stringify(value.toFixed ? +value.toFixed(2) : value);
  const known = Object.entries(facts).filter(([, value]) => value != null);
  return known.map(([name, value]) => `${name}: ${short(value)}`).join(", ");
}

function curl(request) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const key = isLocked ? ' -H "api-key: $AUTH_KEY"' : "";
  const [address, body] = [`${location.origin}/chat`, JSON.stringify(request)].map(quoted);
  return `curl ${address} -H 'Content-Type: application/json'${key} -d ${body}`;
}

// A page that is served over plain HTTP from another machine has no clipboard.
async function copy(command, source) {
  try {
    await navigator.clipboard.writeText(command);
    source.textContent = "Copied";
    announce("Copied");
  } catch {
    const box = el("textarea", { readonly: true, rows: 4, "aria-label": "The curl command" }, command);
    source.replaceWith(box);
    box.select();
  }
}
