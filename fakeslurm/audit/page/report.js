"use strict";
// Users' text reaches the page only through append() and attributes, never as markup.
// Only a page of lanes and a page of calls exist at a time, so any number of jobs draws as fast.

const PAGE_SIZE = 50;
const RATE_BINS = 120;
const TICKS = [0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600];
const ENDED_OTHERWISE = /^(FAILED|CANCELLED|TIMEOUT|NODE_FAIL|PREEMPTED|DEADLINE|OUT_OF_MEMORY|BOOT_FAIL)$/;
const STATE_CLASSES = new Map([["PENDING", "waiting"], ["RUNNING", "running"], ["COMPLETED", "good"], [null, "absent"]]);

const byId = (id) => document.getElementById(id);
const runs = JSON.parse(byId("data").textContent);
let run, from, to;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function definitions(pairs) {
  return pairs.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
}

function clock(seconds) {
  const round = (number) => Number(number.toFixed(3));
  if (seconds < 120) return `${round(seconds)} s`;
  const [hours, minutes, rest] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, round(seconds % 60)];
  return [hours && `${hours} h`, minutes && `${minutes} min`, rest && `${rest} s`].filter(Boolean).join(" ");
}

// Shows one page of the items that `select` returns.
class Pager {
  constructor(noun, target, select, total, draw) {
    Object.assign(this, { noun, target, select, total, draw, page: 0 });
  }

  show(page = this.page) {
    const items = this.select();
    const first = (this.page = page) * PAGE_SIZE;
    const shown = items.slice(first, first + PAGE_SIZE);
    const [held, total] = this.total().map((number) => number.toLocaleString("en"));
    let text = `${first + 1} to ${first + shown.length} of ${items.length.toLocaleString("en")} ${this.noun}s`;
    if (!items.length) text = `No ${this.noun}s`;
    if (held !== total) text += ` (this report holds ${held} of ${total})`;
    const buttons = [this.button("Previous", page - 1, items), this.button("Next", page + 1, items)];
    byId(`${this.noun}-pager`).replaceChildren(text, ...(items.length > PAGE_SIZE ? buttons : []));
    this.target.replaceChildren(...shown.map(this.draw));
  }

  button(text, page, items) {
    const disabled = page < 0 || page * PAGE_SIZE >= items.length;
    return Object.assign(element("button", "", text), { disabled, onclick: () => this.show(page) });
  }
}

// The timeline.

function placed(className, start, end, text = "", title = "") {
  if ((end ?? start) < from || start > to) return "";
  const percent = (time) => (100 * (Math.min(Math.max(time, from), to) - from)) / (to - from);
  const mark = Object.assign(element("div", className, text), { title });
  mark.style.left = `${percent(start)}%`;
  if (end !== null) mark.style.width = `${percent(end) - percent(start)}%`;
  return mark;
}

function row(label, marks, { trackClass = "", faults = run.faults } = {}) {
  const windows = faults.filter((fault) => fault.window).map((fault) => placed("window", ...fault.window));
  const track = element("div", `track ${trackClass}`, ...windows, ...marks);
  if (run.exit !== null) track.append(placed("exit", run.exit, null));
  return element("div", "row", element("div", "label", label), track);
}

function axisRow() {
  const least = (to - from) / 9;
  const step = TICKS.find((tick) => tick >= least) ?? Math.ceil(least / 3600) * 3600;
  const first = Math.ceil(from / step);
  const times = Array.from({ length: 10 }, (_, index) => (first + index) * step);
  const ticks = times.map((time) => placed("tick", time, null, clock(time)));
  return row(run.exit === null ? "time" : "time (dashed: the client's exit)", ticks);
}

function rateRow() {
  // Whole steps, so that a steady poller draws a steady line.
  const width = TICKS.find((tick) => tick >= Math.max((to - from) / RATE_BINS, Math.min(1, (to - from) / 12)))
    ?? (to - from) / RATE_BINS;
  const bins = new Map();
  for (const [series, times] of Object.entries(run.traffic)) {
    for (const time of times.filter((time) => time >= from - width && time <= to)) {
      const index = Math.floor(time / width);
      if (!bins.has(index)) bins.set(index, { slurmctld: 0, slurmdbd: 0, failed: 0 });
      bins.get(index)[series] += 1;
    }
  }
  const peak = Math.max(0, ...[...bins.values()].map((bin) => bin.slurmctld + bin.slurmdbd + bin.failed));
  const columns = [...bins].map(([index, bin]) => {
    const counts = Object.entries(bin);
    const title = `${counts.map(([series, count]) => `${series}: ${count}`).join(", ")} in ${clock(width)}`;
    const parts = new DocumentFragment();
    for (const [series, count] of counts.filter(([, count]) => count)) {
      parts.appendChild(element("div", series)).style.height = `max(2px, ${(100 * count) / peak}%)`;
    }
    return placed("column", index * width, (index + 1) * width, parts, title);
  });
  const keys = Object.keys(run.traffic).flatMap((series) => [element("i", `key ${series}`), series]);
  const rate = Number((peak / width).toPrecision(3));
  return row(element("div", "", `calls, up to ${rate} a second`, element("div", "", ...keys)), columns, { trackClass: "rate" });
}

function faultRow(fault) {
  const pixel = (to - from) / 1000;
  const times = new Set(fault.firings.map((time) => Math.floor(time / pixel) * pixel));
  const marks = [...times].map((time) => placed("firing", time, null, "", `fired at ${clock(time)}`));
  const note = element("div", "note", fault.firings.length ? "" : "never fired");
  const made = row(`${fault.kind}, fired ${fault.firings.length.toLocaleString("en")}×`, [...marks, note], { faults: [fault] });
  return Object.assign(made, { title: fault.keys });
}

// Each state lasts until the next.
function bars(states) {
  return states.map(({ time, state, text, title, truthful = true, call }, index) => {
    const colour = STATE_CLASSES.get(state) ?? (ENDED_OTHERWISE.test(state) ? "bad" : "other");
    const end = states[index + 1]?.time ?? Math.max(to, time);
    const tip = `${text} at ${clock(time)}${title ?? ""}${truthful ? "" : ": untrue"}`;
    // The next bar would cover a state that lasted no time, such as a requeued attempt's end.
    const brief = end - time < (to - from) / 300 && (colour === "bad" || !truthful);
    const bar = placed(`bar ${colour} ${truthful ? "" : "untrue"} ${brief ? "brief" : ""}`, time, end, text, tip);
    if (bar && call !== undefined) bar.dataset.call = call;
    return bar;
  });
}

function lane(job) {
  const told = new Map([["squeue", []], ["sacct", []]]);
  for (const [command, time, state, truthful, call, last] of job.told) {
    const title = call === last ? `, in call ${call}` : `, in calls ${call} to ${last}`;
    if (!told.has(command)) told.set(command, []);
    told.get(command).push({ time, state, text: state ?? "no row", title, truthful, call });
  }
  if (job.claims.length) {
    told.set("reported", job.claims.map(([time, state, truthful]) => ({ time, state, text: state, truthful })));
  }
  const name = element("div", "job", element("b", "", job.id), element("span", "quiet", job.name));
  name.title = job.name;
  const truth = row("truth", bars(job.truth.map(([time, state, text]) => ({ time, state, text }))));
  const rows = [...told].map(([command, states]) => row(command, bars(states)));
  return element("div", job.flagged ? "lane flagged" : "lane", name, truth, ...rows);
}

function chosenJobs() {
  const text = byId("job-filter").value.trim().toLowerCase();
  const onlyUntrue = byId("only-untrue").checked;
  const matches = (job) => job.id.startsWith(text) || job.name.toLowerCase().includes(text);
  const misled = (job) => job.flagged || job.told.some(([, , , truthful]) => !truthful);
  return run.jobs.filter((job) => matches(job) && (!onlyUntrue || misled(job)));
}

const jobs = new Pager("job", byId("lanes"), chosenJobs, () => [run.jobs.length, run.jobCount], lane);

function zoom(start, end) {
  byId("zoom-out").disabled = start === undefined;
  // The margin leaves room to read the last states.
  [from, to] = start === undefined ? [0, Math.max(run.end, 0.1) * 1.1] : [start, Math.max(end, start + 0.01)];
  byId("overview").replaceChildren(axisRow(), rateRow(), ...run.faults.map(faultRow));
  jobs.show();
}

function dragToZoom(down) {
  const track = down.target.closest(".track")?.getBoundingClientRect();
  if (!track || down.button) return;
  const selection = byId("selection");
  const edges = (event) => [down.clientX, Math.min(Math.max(event.clientX, track.left), track.right)].sort((a, b) => a - b);
  window.onmousemove = (event) => {
    const [left, right] = edges(event);
    selection.hidden = false;
    selection.style.left = `${left - byId("chart").getBoundingClientRect().left}px`;
    selection.style.width = `${right - left}px`;
  };
  window.onmouseup = (event) => {
    window.onmousemove = window.onmouseup = null;
    selection.hidden = true;
    const [left, right] = edges(event);
    if (right - left > 4) zoom(...[left, right].map((x) => from + ((x - track.left) / track.width) * (to - from)));
    else if (down.target.dataset.call) reveal(Number(down.target.dataset.call));
  };
}

// The calls.

function callEntry(call) {
  const created = call.details.created && `created job ${call.details.created}`;
  const result = [call.result, created, call.details.said, call.details.faults && `[${call.details.faults}]`];
  const cells = [call.id, clock(call.time), call.line, result.filter(Boolean).join("; ")];
  const summary = element("summary", "", ...cells.map((cell) => element("span", "", cell)));
  const entry = element("details", call.bad ? "struck" : "", summary, element("dl", "", ...definitions(Object.entries(call.details))));
  return Object.assign(entry, { id: `call-${call.id}` });
}

function chosenCalls() {
  const text = byId("call-filter").value.trim().toLowerCase();
  const onlyBad = byId("only-bad").checked;
  const words = (call) => [call.line, call.result, call.details.said, call.details.created, call.details.faults].join(" ");
  return run.calls.filter((call) => (call.bad || !onlyBad) && (!text || words(call).toLowerCase().includes(text)));
}

const calls = new Pager("call", byId("call-list"), chosenCalls, () => [run.calls.length, run.callCount], callEntry);

function reveal(id) {
  const index = run.calls.findIndex((call) => call.id === id);
  if (index < 0) return;
  byId("call-filter").value = "";
  byId("only-bad").checked = false;
  calls.show(Math.floor(index / PAGE_SIZE));
  Object.assign(byId(`call-${id}`), { open: true }).scrollIntoView({ block: "center" });
}

function choose(index) {
  run = runs[index];
  byId("run").selectedIndex = index;
  byId("description").textContent = run.description;
  byId("load").replaceChildren(...definitions(run.load));
  jobs.page = 0;
  zoom();
  calls.show(0);
}

byId("run").onchange = (event) => choose(event.target.selectedIndex);
byId("job-filter").oninput = byId("only-untrue").onchange = () => jobs.show(0);
byId("call-filter").oninput = byId("only-bad").onchange = () => calls.show(0);
byId("zoom-out").onclick = () => zoom();
byId("chart").onmousedown = dragToZoom;
for (const link of document.querySelectorAll("[data-run]")) link.onclick = () => choose(Number(link.dataset.run));
choose(Math.max(0, runs.findIndex((each) => each.verdict === "fail")));
