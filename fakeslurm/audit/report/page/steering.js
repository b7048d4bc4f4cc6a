// Moving about the chart, with the mouse, the buttons and the keyboard.

const SHORTEST_STRETCH = 0.01;

function zoomTo(start, end) {
  const length = Math.max(end - start, SHORTEST_STRETCH), limit = runEnd() + length / 4;
  const from = clamp(start, 0, limit - length), round = (time) => Number(time.toFixed(3));
  change(length >= runEnd() ? { from: "", to: "", zoomed: "" } : { from: round(from), to: round(from + length) });
}

// `key` is as the buttons have it. Zooming keeps `anchor` in its place.
function steer(key, anchor = scale.time(0.5)) {
  const [from, to] = zoomedStretch() ?? [0, runEnd()], half = (to - from) / 2, place = scale.place(anchor);
  if (!zoomedStretch() && key !== "+") return;
  if (key === "+") zoomTo(scale.time(place / 2), scale.time((1 + place) / 2));
  else if (key === "-") zoomTo(2 * from - anchor, 2 * to - anchor);
  else if (key === "0") zoomTo(0, Infinity);
  else zoomTo(...[from, to].map((time) => time + (key === "Later" ? half : -half)));
}

function openCallOf(mark) {
  if (mark?.dataset.call) follow(addressWith({ call: mark.dataset.call, calls: "", trouble: "", zoomed: "", callPage: "" }));
}

function dragToZoom(down) {
  const track = down.target.closest(".track")?.getBoundingClientRect();
  if (!track || down.button) return;
  const selection = byId("selection");
  const edges = (event) => [down.clientX, clamp(event.clientX, track.left, track.right)].sort((a, b) => a - b);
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
    if (right - left > 4) zoomTo(...[left, right].map((x) => scale.time((x - track.left) / track.width)));
    else openCallOf(down.target.closest(".mark"));
  };
}

const markRows = () => all(".track", byId("chart")).map((track) => all(".mark", track));

// The mark nearest in time, in the first of these rows that has any.
function nearestMark(rows, time) {
  const distance = (mark) => Math.abs(mark.dataset.time - time);
  return rows.find((marks) => marks.length)?.reduce((best, mark) => (distance(mark) <= distance(best) ? mark : best));
}

function keyInChart(event) {
  const mark = event.target.closest(".mark"), key = event.key === "=" ? "+" : event.key;
  if (!mark || event.ctrlKey || event.metaKey || event.altKey) return;
  const rows = markRows(), level = rows.findIndex((marks) => marks.includes(mark)), time = Number(mark.dataset.time);
  const marks = rows[level].sort((a, b) => a.dataset.time - b.dataset.time), index = marks.indexOf(mark);
  const pan = event.shiftKey && { ArrowLeft: "Earlier", ArrowRight: "Later" }[key];
  const neighbours = {
    ArrowLeft: marks[index - 1],
    ArrowRight: marks[index + 1],
    Home: marks[0],
    End: marks.at(-1),
    ArrowUp: nearestMark(rows.slice(0, level).reverse(), time),
    ArrowDown: nearestMark(rows.slice(level + 1), time),
  };
  if (pan || ["+", "-", "0"].includes(key)) {
    steer(pan || key, clamp(time, scale.from, scale.to));
    const redrawn = markRows();
    nearestMark([redrawn[level], ...redrawn], time)?.focus();
  } else if (key in neighbours) neighbours[key]?.focus();
  else if (key === "Enter") openCallOf(mark);
  else return;
  event.preventDefault();
}

// The chart is one stop for Tab, at the mark that last had the focus.
function focusInChart({ target }) {
  for (const mark of all("[tabindex='0']", byId("chart"))) mark.tabIndex = -1;
  target.tabIndex = 0;
  Object.assign(byId("readout"), { hidden: false, textContent: target.title });
  const covered = byId("dashboard").getBoundingClientRect().bottom - target.getBoundingClientRect().top;
  if (covered > 0) scrollBy(0, -covered - 4);
}
