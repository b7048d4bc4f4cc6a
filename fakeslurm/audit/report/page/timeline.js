// The chart: an axis, the call rate, the faults, and a lane for each job.

const ENDED_OTHERWISE = /^(FAILED|CANCELLED|TIMEOUT|NODE_FAIL|PREEMPTED|DEADLINE|OUT_OF_MEMORY|BOOT_FAIL)$/;
const STATE_CLASSES = new Map([["PENDING", "waiting"], ["RUNNING", "running"], ["COMPLETED", "good"], [null, "absent"]]);
const SERIES = ["slurmctld", "slurmdbd", "failed"];
const LETTER_WIDTH = 6.5; // pixels, to keep labels apart
const END_MARGIN = 125; // pixels after the whole run, for the names of the last states

let scale, pixels;

const colourOf = (state) => STATE_CLASSES.get(state) ?? (ENDED_OTHERWISE.test(state) ? "bad" : "other");
const runEnd = () => Math.max(run.end, 0.1);

function zoomedStretch() {
  const [from, to] = [Number(view.from), Number(view.to)];
  return from < to && Number.isFinite(to - from) ? [from, to] : null;
}

function drawTimeline() {
  const chosen = chosenJobs(), stretch = zoomedStretch(), [from, to] = stretch ?? [0, runEnd()];
  let note = counted(chosen.length, "job");
  if (run.jobs.length < run.jobCount) note += ` (this report holds ${grouped(run.jobs.length)} of ${grouped(run.jobCount)})`;
  const jobs = paged("job", chosen, Number(view.jobPage), note), folds = longWaits(from, to, eventsOf(jobs));
  byId("axis").replaceChildren(element("div", "row", element("div"), element("div", "track")));
  pixels = byId("axis").querySelector(".track").clientWidth;
  scale = new Scale(from, to, view.linear ? [] : folds, stretch ? 0 : Math.min(END_MARGIN / pixels, 0.5));
  byId("folding").hidden = !folds.length;
  for (const button of all("[data-key]")) button.ariaDisabled = !stretch && button.dataset.key !== "+";
  byId("axis").replaceChildren(axisRow());
  byId("context").replaceChildren(rateRow(), ...run.faults.map(faultRow));
  const commands = new Set(run.jobs.flatMap((job) => job.told.map(([command]) => command)));
  byId("lanes").replaceChildren(...jobs.map((job) => lane(job, [...commands].sort().reverse())));
  if (!jobs.length) byId("lanes").append(element("p", "quiet", run.jobs.length ? "No job matches." : "The client made no job."));
  byId("chart").querySelector(".mark")?.setAttribute("tabindex", 0);
  byId("readout").hidden = true;
}

function chosenJobs() {
  const text = (view.jobs ?? "").trim().toLowerCase(), isIds = /^\d[\d\s,_-]*$/.test(text), ids = jobRanges(text);
  const matches = (job) =>
    isIds ? job.name === text || shareAJob(jobRanges(job.id), ids) : job.name.toLowerCase().includes(text);
  const misled = (job) => job.flagged || job.told.some(([, , , , truthful]) => !truthful);
  return run.jobs.filter((job) => matches(job) && (!view.misled || misled(job)));
}

function eventsOf(jobs) {
  const ofJob = (job) => [...job.truth.map(([time]) => time), ...job.told.map(([, time]) => time), ...job.claims.map(([time]) => time)];
  return [...jobs.flatMap(ofJob), ...run.faults.flatMap((fault) => fault.window ?? []), run.exit ?? 0];
}

// Something from `start` to `end`, or at `start`. It is nothing if it is out of view.
function placed(className, start, end, ...children) {
  if ((end ?? start) < scale.from || start > scale.to) return "";
  const made = element("div", className, ...children), left = scale.place(start);
  made.style.left = `${100 * left}%`;
  if (end !== null) made.style.width = `${100 * (scale.place(end) - left)}%`;
  return made;
}

// Lets the keyboard reach it, and says what it is.
function marked(made, time, description, call) {
  if (!made) return made;
  made.classList.add("mark");
  Object.assign(made, { tabIndex: -1, title: description, ariaLabel: description, role: call ? "link" : "img" });
  Object.assign(made.dataset, { time }, call && { call });
  return made;
}

// Of many things that look the same and start on one pixel, the last.
function thinned(items, look = () => "") {
  const pixel = (item) => (item.time > scale.to ? "later" : Math.round((scale.place(item.time) * pixels) / 2));
  return [...new Map(items.map((item) => [`${pixel(item)} ${look(item)}`, item])).values()].sort((a, b) => a.time - b.time);
}

function row(label, marks, faults = run.faults) {
  const windows = faults.filter((fault) => fault.window).map((fault) => placed("window", ...fault.window));
  const folds = scale.stretches.filter((each) => each.folded).map(({ start, end }) => placed("fold", start, end));
  const track = element("div", "track", ...windows, ...marks, ...folds), opened = openedCall();
  if (run.exit !== null) track.append(placed("exit", run.exit, null));
  if (opened) track.append(placed("opened", opened.time + opened.took, null));
  return element("div", "row", element("div", "label", label), track);
}

function axisRow() {
  const marks = [];
  let free = 0; // the first pixel that no label covers
  for (const { start, end, folded, width } of scale.stretches) {
    if (folded) {
      const wait = placed("tick wait", start, end, width * pixels < 90 ? roughly(end - start) : `⋯ ${roughly(end - start)} ⋯`);
      marks.push(Object.assign(wait, { title: `From ${clock(start)} to ${clock(end)}, not to scale` }));
      free = scale.place(end) * pixels;
      continue;
    }
    const step = roundStep(((end - start) * 80) / (width * pixels));
    const nextFold = scale.stretches.find((each) => each.folded && each.start >= end);
    for (let index = Math.ceil(start / step); index * step <= end; index++) {
      const text = clock(index * step), left = scale.place(index * step) * pixels, right = left + text.length * LETTER_WIDTH;
      if (left < free || right > (nextFold?.left ?? 1) * pixels) continue;
      marks.push(placed("tick", index * step, null, text));
      free = right + 8;
    }
  }
  return row("time", marks, []);
}

// Columns of whole steps, so that a steady poller draws a steady line.
function rateColumns() {
  const stretches = scale.stretches.map((stretch) => {
    const length = stretch.end - stretch.start, fitting = (length * 8) / (stretch.width * pixels);
    const least = Math.max(fitting, Math.min(1, length / 12), run.leftOut?.width ?? 0);
    return { ...stretch, step: roundStep(least), columns: new Map() };
  });
  const add = (time, series, count) => {
    const stretch = series && time >= scale.from && stretches.find((each) => time <= each.end);
    if (!stretch) return;
    const { step, columns } = stretch, index = Math.floor(time / step);
    if (!columns.has(index)) {
      const [start, end] = [Math.max(index * step, stretch.start), Math.min((index + 1) * step, stretch.end)];
      columns.set(index, { start, end, step, total: 0, slurmctld: 0, slurmdbd: 0, failed: 0 });
    }
    columns.get(index)[series] += count;
    columns.get(index).total += count;
  };
  for (const call of run.calls) add(call.time, call.form.series, 1);
  for (const tally of run.leftOut?.counts ?? []) add(...tally);
  return stretches.flatMap((stretch) => [...stretch.columns.values()]);
}

function rateRow() {
  const columns = rateColumns(), peak = Math.max(0, ...columns.map(({ total, step }) => total / step));
  const marks = columns.map((column) => {
    const present = SERIES.filter((series) => column[series]), parts = present.map((series) => element("div", series));
    parts.forEach((part, index) => (part.style.height = `max(2px, ${(100 * column[present[index]]) / column.step / peak}%)`));
    const counts = present.map((series) => `${series}: ${grouped(column[series])}`).join(", ");
    const made = placed("column", column.start, column.end, ...parts);
    return marked(made, column.start, `Calls from ${clock(column.start)} to ${clock(column.end)}. ${counts}`);
  });
  const [unit, seconds] = peak >= 1 ? ["a second", 1] : peak >= 1 / 60 ? ["a minute", 60] : ["an hour", 3600];
  const keys = SERIES.map((series) => element("span", "key", element("i", series), series));
  const label = element("div", "", `calls, up to ${grouped(Number((peak * seconds).toPrecision(3)))} ${unit}`, element("div", "", ...keys));
  return Object.assign(row(label, marks), { className: "row rate" });
}

function faultRow(fault) {
  const marks = thinned(fault.firings.map((time) => ({ time }))).map(({ time }) =>
    marked(placed("firing", time, null), time, `${fault.kind} fired at ${clock(time)}`));
  const made = row(`${fault.kind}, ${fault.fired ? `fired ${grouped(fault.fired)}×` : "never fired"}`, marks, [fault]);
  return Object.assign(made, { title: `${fault.kind} ${fault.keys}` });
}

// Each state has a bar up to `until`, and its name has room up to the next state.
function stateRow(label, states) {
  states.forEach((state, index) => (state.next = states[index + 1]?.time ?? Math.max(scale.to, state.time)));
  const marks = thinned(states, (state) => state.look).flatMap(({ time, until, next, look, text, description, call }) => {
    const end = until ?? next;
    // The next bar would cover a state that lasted no time, such as a requeued attempt's end.
    const brief = (scale.place(end) - scale.place(time)) * pixels < 5 && /bad|untrue/.test(look);
    const bar = marked(placed(`bar ${look} ${brief ? "brief" : ""}`, time, end), time, description, call);
    const isNarrow = (scale.place(end) - scale.place(time)) * pixels < text.length * LETTER_WIDTH && end < next;
    const name = isNarrow
      ? placed(`state beside ${look.includes("untrue") ? "alarming" : ""}`, end, next, text)
      : placed("state", time, end, text);
    return [end < next ? placed("silence", end, next) : "", bar, name];
  });
  const made = row(label, marks);
  made.firstChild.title = label;
  return made;
}

function answerRow(job, command) {
  const answers = job.told.filter(([from]) => from === command).map(([, time, until, state, truthful, first, last]) => {
    const when = first === last
      ? `${state ? "once, " : ""}at ${clock(time)}, in call ${first}`
      : `from ${clock(time)} to ${clock(until)}, in calls ${first} to ${last}`;
    const description = `Job ${job.id}: ${command} ${state ? `said ${state}` : "had no row"} ${when}${truthful ? "" : ". That was untrue"}`;
    const text = `${state ?? "no row"}${truthful ? "" : ": untrue"}`;
    return { time, until, description, text, look: `${colourOf(state)} ${truthful ? "" : "untrue"}`, call: first };
  });
  return stateRow(command, answers);
}

// A report is a moment, and is wrong as an outcome even where it names the state of that moment.
function claimRow(job) {
  return row("reported", job.claims.map(([time, text, right]) => {
    const made = placed(`claim ${right ? "right" : "wrong"}`, time, null, element("span", "", text));
    if (made && scale.place(time) * pixels + text.length * LETTER_WIDTH + 12 > pixels) made.classList.add("leftwards");
    return marked(made, time, `Job ${job.id}: at ${clock(time)} the client reported ${text}`);
  }));
}

function lane(job, commands) {
  const name = Object.assign(element("div", "job", element("b", "", job.id), element("span", "quiet", job.name)), { title: job.name });
  const truth = job.truth.map(([time, state, text]) =>
    ({ time, text, look: colourOf(state), description: `Job ${job.id} was ${text} from ${clock(time)}` }));
  const rows = [stateRow("truth", truth), ...commands.map((command) => answerRow(job, command))];
  return element("div", job.flagged ? "lane flagged" : "lane", name, ...rows, job.claims.length ? claimRow(job) : "");
}
