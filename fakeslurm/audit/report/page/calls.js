// The list of calls.

const JOB_DETAILS = ["created", "asked about", "said", "left out", "cancelled", "inside job", "untrue"];

// Unpacks the numbers that calls.py wrote.
function withCalls(data) {
  const calls = [];
  for (let index = 0, id = 0, ms = 0; index < data.calls.length; index += 4) {
    const [idStep, msStep, took, form] = data.calls.slice(index, index + 4);
    calls.push({ id: (id += idStep), time: (ms += msStep) / 1000, took: took / 1000, form: data.forms[form] });
  }
  return { ...data, calls, callsById: new Map(calls.map((call) => [call.id, call])) };
}

const openedCall = () => run.callsById.get(Number(view.call));
const isMisleading = (form) => Boolean(form.details.untrue || form.details.faults);

// "call 12" and "job 12" are exact. A bare 12 is either of them.
function callSearch() {
  const text = (view.calls ?? "").trim().toLowerCase();
  const [, noun, ids] = /^(call|#|jobs?)?\s*(\d[\d\s,_-]*)$/.exec(text) ?? [];
  const numbers = ids && !noun?.startsWith("job") ? jobRanges(ids).filter((range) => !range.array) : [];
  const jobs = ids && noun !== "call" && noun !== "#" ? jobRanges(ids) : [];
  const fits = ({ line, result, details }) => ids
    ? shareAJob(jobs, jobRanges(JOB_DETAILS.map((name) => details[name]).join(" ")))
    : [line, result, ...Object.values(details), details.untrue && "untrue"].join(" ").toLowerCase().includes(text);
  const forms = new Set(run.forms.filter((form) => fits(form) && (!view.trouble || form.failed || isMisleading(form))));
  return { forms, isNamed: (id) => numbers.some(({ low, high }) => low <= id && id <= high) };
}

// A call with the same answer as the last one of its command line is counted under that one.
function callEntries() {
  const { forms, isNamed } = callSearch(), opened = openedCall(), entries = [], latest = new Map();
  const [from, to] = (view.zoomed && zoomedStretch()) || [-Infinity, Infinity];
  for (const call of run.calls) {
    const { form } = call, caller = `${form.details.client} ${form.line}`, before = latest.get(caller);
    const isWanted = call === opened || isNamed(call.id);
    if (!isWanted && (!forms.has(form) || call.time + call.took < from || call.time > to)) latest.delete(caller);
    else if (!isWanted && !view.repeats && before?.call.form === form) Object.assign(before, { last: call, count: before.count + 1 });
    else {
      entries.push({ call, last: call, count: 1 });
      latest.set(caller, entries.at(-1));
    }
  }
  return entries;
}

function callEntry({ call, last, count }) {
  const { line, result, failed, details } = call.form;
  const answer = details.untrue ? `untrue: ${details.untrue}` : details.said;
  const outcome = [result, details.created && `created job ${details.created}`, answer].filter(Boolean).join("; ");
  const cells = {
    number: call.id,
    when: clock(call.time < 600 ? call.time : Math.floor(call.time)),
    line,
    times: count > 1 ? `${grouped(count)}${run.leftOut ? "+" : ""}×` : "",
    outcome: details.faults ? `${outcome} [${details.faults}]` : outcome,
  };
  const summary = element("summary", "", ...Object.entries(cells).map(([name, text]) => element("span", name, text)));
  const repeats = count > 1 && { repeated: `${counted(count - 1, "more time")} in this report, up to call ${last.id} at ${clock(last.time)}` };
  const facts = Object.entries({ began: clock(call.time), took: clock(call.took), ...repeats, ...details });
  const list = element("dl", "", ...facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
  const link = element("a", "", "Show it in the timeline");
  link.href = addressWith({ call: call.id, at: "timeline", from: "", to: "", zoomed: "" });
  const entry = element("details", failed ? "failing" : isMisleading(call.form) ? "misleading" : "", summary, list, link);
  return Object.assign(entry, { id: `call-${call.id}`, open: call === openedCall() });
}

function drawCalls() {
  const entries = callEntries(), opened = openedCall(), total = entries.reduce((sum, { count }) => sum + count, 0);
  const page = opened ? 1 + entries.findIndex(({ call }) => call === opened) / PAGE_SIZE : Number(view.callPage);
  const note = total > entries.length ? `${counted(entries.length, "row")} for ${counted(total, "call")}` : counted(total, "call");
  const notes = [
    view.call && !opened && `Call ${view.call} is not in this report.`,
    run.leftOut && `This report holds ${grouped(run.calls.length)} of the ${grouped(run.callCount)} calls: first those that `
      + "changed what the client knew, then those that went wrong, then the latest. The journal has them all.",
    !total && run.calls.length && "No call matches.",
  ];
  byId("zoomed").hidden = !zoomedStretch();
  byId("call-note").textContent = notes.filter(Boolean).join(" ");
  byId("call-list").replaceChildren(...paged("call", entries, page, note).map(callEntry));
}
