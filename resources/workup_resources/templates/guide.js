"use strict";
// Follows the steps that Workup worked out; see `PackedSteps.to_dict`. It only places a value in its range.
// All text enters the page as text nodes, so none of it is read as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const variables = new Map(data.variables.map((one) => [one.name, one]));
const CUT = -1;
const CANNOT_OCCUR = "Cannot occur with these findings";
const ARRIVING_MS = 300;

// One entry for each screen so far, the present one last: its step, and the answer that led to it.
// A screen within a step has `chosen`, a result of a round, or `value`, which waits for its cut-off.
let trail = [];
let depth = 0;
// The case in hand: its `key`, the `name` that was typed, and the screen on which it was last `saved`.
let job = {};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const text = (className, words) => element("p", { className }, words);
const button = (className, onclick, ...children) =>
  element("button", { className, onclick, type: "button" }, ...children);
const fold = (title, ...children) => element("details", {}, element("summary", {}, title), ...children);
const line = (name, figure) =>
  element("p", { className: "row" }, element("span", {}, name), element("b", {}, figure));

// Twelve digits, as in Workup, so that 0.7 + 0.1 reaches a range that starts at 0.8.
const rounded = (value) => Number(value.toPrecision(12));
const holds = ([low, high], value) => value >= (low ?? -Infinity) && value < (high ?? Infinity);
const within = ([low, high], value) => value >= (low ?? -Infinity) && value <= (high ?? Infinity);
const answers = () => trail.flatMap((screen) => screen.answers ?? []);

function go(screen) {
  trail.push(screen);
  history.pushState(++depth, ""); // so that the phone's own Back goes back one screen
  show();
}

// The answer that is taken back stays in its field or checklist, since it may need only a small change.
function back() {
  const undone = trail.pop();
  if (trail.length) trail.at(-1).undone = undone.answers ?? [undone.value];
  show();
}

const undoneAnswer = (variable) => trail.at(-1).undone?.find((one) => one?.variable === variable);
const isUnsaved = () => answers().length > 0 && job.saved !== trail.at(-1);

function start() {
  const digits = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0"));
  job = { key: digits.join(""), name: "" };
  go({ step: 0 });
}

function advance(step, ...given) {
  go({ step, answers: given.filter(Boolean).map((answer) => ({ ...answer, time: new Date() })) });
}

// Measured values

const resultOf = (variable) => answers().findLast((one) => one.variable === variable && one.result !== undefined);

function lowestValue(variable) {
  const known = resultOf(variable);
  return (known ? (known.measured ?? variable.ranges[known.result]?.[0]) : variable.lowest) ?? -Infinity;
}

// `by` is the lowest that the value which raises the cut-off can be.
function cutOff({ raised }, by = lowestValue(variables.get(raised.by))) {
  return Math.max(raised.from, rounded(raised.times * Math.max(by, 0)));
}

// The index of the result, or -1.
function place(variable, value, by) {
  const moved = (end) => (end === variable.raised?.from ? cutOff(variable, by) : end);
  return variable.ranges.findIndex((span) => span && holds(span.map(moved), value));
}

function readValue(variable, typed, [unit, factor, offset]) {
  const digits = typed.normalize("NFKC").trim().replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) {
    return { fault: `This could mean ${digits.replace(",", "")} or ${digits.replace(",", ".")}. Write it one of those two ways.` };
  }
  const number = Number(digits.replace(",", "."));
  if (!/^[+-]?(\d+([.,]\d*)?|[.,]\d+)$/.test(digits) || !Number.isFinite(number)) {
    return { fault: "Type the number alone, or choose a result below." };
  }
  const converted = unit !== variable.units[0][0];
  const measured = converted ? rounded((number - offset) / factor) : number;
  const shown = `${number} ${unit}`.trim();
  const result = place(variable, measured);
  if (result < 0) return { fault: `${shown} lies in none of the ranges of ${variable.label}.` };
  const expected = measured === 0 && variable.ranges.some((span) => span?.[0] === 0);
  let doubt = "";
  if (!within(variable.plausible, measured)) doubt = `${shown} is ${variable.plausible[2]}`;
  else if (!converted && !expected && !within(variable.usual, measured)) {
    doubt = `${shown} is unusual for ${variable.label}. ${variable.usual[2]}`;
  }
  return { answer: { variable, result, measured, shown, typed: converted ? shown : "", digits, unit }, doubt };
}

// Whether the value that raises the cut-off is still to be asked for, and could change this result.
function awaitsCutOff({ variable, measured, result }, next) {
  const by = variables.get(variable.raised?.by);
  if (!by || measured === undefined || resultOf(by)?.measured !== undefined) return false;
  const enough = (measured / variable.raised.times) * (1 + 1e-9);
  const turned = place(variable, measured, enough);
  const reaches = (span, index) => (span?.[1] ?? Infinity) > enough && raisedStep(variable, next, index, turned) !== null;
  return turned !== result && within(by.plausible, enough) && by.ranges.some(reaches);
}

// See `Question.branches`.
const raisedStep = ({ results }, next, byResult, result) => next[(byResult + 1) * results.length + 1 + result];

// Controls. `entry` has the `variable`, and `enter`, `occurs` and `outcome`, which each take an answer.

function valueForm(entry) {
  const { variable } = entry;
  const field = element("input", { type: "text", autocomplete: "off", placeholder: "Value" });
  // A phone's keypad for decimals may have no minus sign.
  field.inputMode = variable.negative ? "text" : "decimal";
  field.setAttribute("aria-label", `${variable.label}: value`);
  const units = element("select", {}, ...variable.units.map(([name]) => new Option(name, name)));
  units.setAttribute("aria-label", "Unit");
  const [problem, confirm] = [text("warning"), element("button", { className: "primary" }, "Enter")];
  problem.setAttribute("role", "alert");
  const read = () => readValue(variable, field.value, variable.units[units.selectedIndex]);
  let meant = null;
  const update = () => {
    const { answer, doubt } = read();
    const outcome = answer && !doubt && entry.outcome(answer);
    confirm.textContent = outcome ? `Enter: ${outcome}` : "Enter";
    problem.textContent = "";
    meant?.remove();
  };
  const submit = (event) => {
    event.preventDefault();
    update();
    const { answer, fault, doubt } = read();
    problem.textContent = fault || (entry.occurs(answer) ? doubt : `${CANNOT_OCCUR}.`);
    if (!problem.textContent) entry.enter(answer);
    else if (problem.textContent === doubt) {
      confirm.after((meant = button("quiet", () => entry.enter(answer), "It is meant: enter it")));
    }
  };
  const undone = undoneAnswer(variable);
  if (undone?.digits) [field.value, units.value] = [undone.digits, undone.unit];
  update();
  const unit = variable.units.length > 1 ? units : element("span", {}, variable.units[0][0]);
  const row = element("div", { className: "value" }, field, unit);
  return element("form", { onsubmit: submit, oninput: update }, row, text("muted", variable.note), problem, confirm);
}

function checklist(entry) {
  const { variable } = entry;
  // An item's name stands for one fact in all checklists.
  const known = new Set(undoneAnswer(variable)?.ticked ?? answers().flatMap((one) => one.ticked ?? []));
  const items = variable.items.map(([name, label, points, grade]) => {
    return { name, label, points, grade, box: element("input", { type: "checkbox" }) };
  });
  const tick = (item) => {
    for (const other of items) if (item.grade && other.grade === item.grade) other.box.checked = false;
    item.box.checked = true;
  };
  const read = () => {
    const ticked = items.filter((item) => item.box.checked);
    const measured = Number(ticked.reduce((sum, item) => sum + item.points, 0).toFixed(9));
    const names = ticked.map((item) => item.name);
    return { variable, result: place(variable, measured), measured, shown: String(measured), ticked: names };
  };
  const confirm = button("primary", () => entry.enter(read()));
  const update = () => {
    const answer = read();
    const total = answer.ticked.length ? `Total ${answer.measured}` : "None applies";
    confirm.disabled = !entry.occurs(answer);
    confirm.textContent = confirm.disabled ? CANNOT_OCCUR : `${total}: ${entry.outcome(answer)}`;
  };
  const rows = items.flatMap((item, index) => {
    if (known.has(item.name)) tick(item);
    item.box.onchange = () => {
      if (item.box.checked) tick(item);
      update();
    };
    const points = element("span", {}, `${item.points < 0 ? "−" : "+"}${Math.abs(item.points)}`);
    const heading = item.grade && item.grade !== items[index - 1]?.grade && text("muted", `${item.grade}: at most one`);
    return [heading, element("label", { className: "item" }, item.box, element("span", {}, item.label), points)];
  });
  update();
  return element("div", {}, text("question", "Tick all that apply."), ...rows, confirm);
}

function resultButtons(entry) {
  const { variable } = entry;
  const order = variable.results.map((_, result) => result);
  const low = (result) => variable.ranges[result][0] ?? -Number.MAX_VALUE;
  if (variable.ranges?.every(Boolean)) order.sort((a, b) => low(a) - low(b));
  return order.map((result) => {
    const answer = { variable, result };
    const remark = entry.occurs(answer) ? variable.spans?.[result] : CANNOT_OCCUR;
    const label = [variable.results[result], remark && element("span", {}, remark)];
    return Object.assign(button("result", () => entry.enter(answer), ...label), { disabled: !entry.occurs(answer) });
  });
}

function controls(entry, passOver) {
  const { variable } = entry;
  const results = resultButtons(entry);
  let parts = results;
  if (variable.ranges) {
    const form = variable.items.length ? checklist(entry) : valueForm(entry);
    parts = variable.ranges.every(Boolean) ? [form, fold("Or choose the result", ...results)] : [form, ...results];
  }
  const unknown = variable.repair ? "Cannot be done" : variable.awaited ? "Don't know, or cannot be done" : "Don't know";
  return [
    text("question", variable.question),
    ...parts,
    passOver
      ? button("quiet", passOver, unknown)
      : text("muted", "If you cannot do this, give no answer. Get help, or save the answers and go on in Workup."),
    variable.awaited && text("muted", "If the result is still to come, wait for it."),
  ];
}

function question([name, ...next]) {
  const variable = variables.get(data.parts[name]);
  const unknown = next[variable.results.length];
  const entry = {
    variable,
    occurs: (answer) => awaitsCutOff(answer, next) || next[answer.result] !== null,
    outcome: (answer) => (awaitsCutOff(answer, next) ? "" : variable.results[answer.result]),
    enter: (answer) =>
      awaitsCutOff(answer, next)
        ? go({ step: trail.at(-1).step, value: answer, next })
        : advance(next[answer.result], answer),
  };
  return controls(entry, unknown !== null && (() => advance(unknown, { variable, lost: variable.lost })));
}

function cutOffScreen({ value, next }) {
  const { variable } = value;
  const by = variables.get(variable.raised.by);
  const result = (answer) => place(variable, value.measured, answer.measured ?? by.ranges[answer.result]?.[0] ?? 0);
  const step = (answer) => raisedStep(variable, next, answer.result, result(answer));
  const entry = {
    variable: by,
    occurs: (answer) => step(answer) !== null,
    outcome: () => "",
    enter: (answer) => advance(step(answer), { ...value, result: result(answer) }, answer),
  };
  // The usual cut-off then holds, and no test is lost.
  const passOver = () => advance(next[value.result], value, !resultOf(by) && { variable: by, lost: [] });
  const why = `${variable.label} is ${value.shown}. ${variable.note}`;
  return instruction([element("h2", {}, "Next"), headline(by.label), text("", why), ...controls(entry, passOver)]);
}

// Screens

const card = (id, parts) => element("section", { id, className: "card" }, ...parts);
const instruction = (parts) => card("instruction", parts);

function headline(words, tone = "text") {
  const made = element("h1", { tabIndex: -1, className: words.length > 44 ? "long" : "" }, words);
  made.style.color = `var(--${tone})`;
  return made;
}

function ordering(names, next) {
  const ordered = names.map((name) => ({ variable: variables.get(name), ordered: true }));
  const note = text("muted", "If one of them cannot be done, go on, and say so in place of its result.");
  return [button("primary", () => advance(next, ...ordered), "They are ordered"), note];
}

function whichResult(screen, questions) {
  const choose = (one) => button("result", () => go({ step: screen.step, chosen: one }), labelOf(one));
  return [text("question", "Which result do you have, or which test cannot be done?"), ...questions.map(choose)];
}

const labelOf = ([name]) => variables.get(data.parts[name]).label;

function stepScreen(screen) {
  const [head, prospect, grounds, rows, ...questions] = data.steps[screen.step];
  const said = data.parts[head];
  const [first] = questions;
  const words = screen.chosen
    ? [element("h2", {}, "Result"), headline(labelOf(screen.chosen))]
    : [
        element("h2", {}, said.heading),
        headline(said.headline, said.tone),
        text("lead", `${said.what_to_do} ${data.parts[prospect]}`.trim()),
        text(first ? "muted" : "", data.parts[grounds]),
        ...said.cautions.map((caution) => text("warning", caution)),
        text("muted", said.departure),
      ];
  let entry = [];
  if (screen.chosen) entry = question(screen.chosen);
  else if (questions.length > 1) entry = whichResult(screen, questions);
  else if (first && Array.isArray(data.parts[first[0]])) entry = ordering(data.parts[first[0]], first[1]);
  else if (first) entry = [!said.headline.includes(labelOf(first)) && text("question", labelOf(first)), ...question(first)];
  const alerts = said.alerts.map((alert) => text("alert", alert));
  return [instruction([...alerts, ...words, ...entry]), chances(said, rows)];
}

function chances(said, rows) {
  const parts = rows.flatMap((row) => {
    const [name, figure, perCent, alert] = data.parts[row];
    const filled = element("div");
    filled.style.width = `${perCent}%`;
    const shown = name
      ? line(alert ? `! ${name}` : name, figure)
      : element("p", { className: "figure" }, `${figure} `, element("span", {}, said.range));
    shown.classList.toggle("warning", alert);
    return [shown, element("div", { className: "bar" }, filled)];
  });
  const none = !rows.length && text("muted", "None stands out yet.");
  return card("chance", [element("h2", {}, said.chance_heading), ...parts, none]);
}

function cutScreen() {
  const before = data.parts[data.steps[trail.at(-2).step][0]];
  return instruction([
    ...before.alerts.map((alert) => text("alert", `Before the last answer: ${alert}`)),
    element("h2", {}, "No decision"),
    headline("This guide cannot go on", "warning"),
    text("lead", "Get help, or save the answers and open them in Workup, which goes on from here."),
    text("", "These answers are too rare for the guide to hold their next step. Nothing has been ruled out."),
  ]);
}

function describe({ variable, result, shown, ordered }) {
  if (result === undefined) return ordered ? "Ordered" : variable.repair ? "Cannot be done" : "Not known";
  if (!shown) return variable.results[result];
  const raised = variable.raised && cutOff(variable) > variable.raised.from ? `, cut-off ${cutOff(variable)}` : "";
  return `${shown} (${variable.results[result]}${raised})`;
}

// A result takes the place of its order.
const latestAnswers = () =>
  answers().filter((one, index, all) => !all.slice(index + 1).some((later) => later.variable === one.variable));

function answerList(ended) {
  const given = latestAnswers();
  const name = element("input", { type: "text", autocomplete: "off", placeholder: "Name or job number (optional)" });
  name.setAttribute("aria-label", name.placeholder);
  Object.assign(name, { value: job.name, oninput: () => (job.name = name.value) });
  const status = text("muted");
  status.setAttribute("role", "status");
  const made = fold(
    `Your answers (${given.length})`,
    ...given.map((one) => line(one.variable.label, describe(one))),
    name,
    button(ended ? "primary" : "", () => (status.textContent = `Your browser saves them as ${save()}.`), "Save the answers"),
    status,
    button("", restart, "Start a new case"),
  );
  return Object.assign(made, { id: "answers", className: "card", open: ended, hidden: !given.length });
}

function restart() {
  if (!isUnsaved() || confirm("These answers are not saved. Forget them, and start a new case?")) {
    trail = [];
    show();
  }
}

// With its offset from UTC, so that a case keeps the date on which it was seen.
function localTime(time) {
  const offset = -time.getTimezoneOffset();
  const clock = new Date(time.getTime() + 60000 * offset).toISOString().slice(0, 19);
  return `${clock}${offset < 0 ? "-" : "+"}${new Date(60000 * Math.abs(offset)).toISOString().slice(11, 16)}`;
}

// The file is a case: the model as Workup wrote it, with these findings. Returns its name.
function save() {
  const saved = JSON.parse(data.case);
  const given = latestAnswers();
  const found = given.filter((one) => one.result !== undefined);
  const ordered = given.filter((one) => one.ordered);
  const lost = given.flatMap((one) => one.lost ?? []);
  const times = (some) => Object.fromEntries(some.map((one) => [one.variable.name, localTime(one.time)]));
  const findings = found.map(({ variable, result, measured, typed, ticked }) => {
    const likelihood = variable.results.map((_, index) => Number(index === result));
    return { variable: variable.name, likelihood, measured, typed, ticked };
  });
  const started = (saved.findings ?? []).filter((one) => !findings.some((other) => other.variable === one.variable));
  const shown = document.querySelectorAll("#instruction > :is(.alert, h2, h1, .warning)");
  Object.assign(saved, {
    key: job.key,
    name: job.name.trim(),
    notes: `Saved from the guide, which showed: ${[...shown].map((one) => one.textContent).join(" · ")}`,
    findings: [...started, ...findings],
    unavailable: [...(saved.unavailable ?? []), ...lost],
    pending: ordered.map((one) => one.variable.name),
    times: { found: times(found), ordered: times(ordered) },
  });
  const fix = found.find((one) => one.result === one.variable.repair.result);
  if (fix) saved.listed.outcome = { text: fix.variable.repair.outcome, day: localTime(fix.time).slice(0, 10) };
  const href = URL.createObjectURL(new Blob([JSON.stringify(saved)], { type: "application/octet-stream" }));
  const download = data.file.join(localTime(answers()[0].time).slice(0, 19).replace(/[T:]/g, "-"));
  element("a", { href, download }).click();
  job.saved = trail.at(-1);
  return download;
}

function show() {
  const screen = trail.at(-1);
  const holder = document.getElementById("step");
  for (const id of ["back", "limits"]) document.getElementById(id).hidden = !screen;
  document.getElementById("cover").hidden = Boolean(screen);
  holder.replaceChildren();
  if (screen) {
    const ended = screen.step === CUT || data.steps[screen.step].length === 4;
    const cards = screen.step === CUT ? [cutScreen()] : screen.value ? [cutOffScreen(screen)] : stepScreen(screen);
    holder.append(...cards, answerList(ended));
    holder.classList.add("arriving");
    setTimeout(() => screen === trail.at(-1) && holder.classList.remove("arriving"), ARRIVING_MS);
  }
  document.querySelector(screen ? "#step h1" : "#cover h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

document.getElementById("no-script").hidden = true;
Object.assign(document.getElementById("start"), { hidden: false, onclick: start });
document.getElementById("back").onclick = back;
history.scrollRestoration = "manual";
history.replaceState(depth, "");
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
addEventListener("popstate", ({ state }) => {
  if (state < depth) back();
  depth = state;
});
