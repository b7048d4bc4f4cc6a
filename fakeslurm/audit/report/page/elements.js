// What the timeline and the list of calls share.
// Users' text reaches the page only through append() and attributes, never as markup.

// Only a page of lanes and a page of calls exist at a time, so a run of any size draws as fast.
const PAGE_SIZE = 50;

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A time since the start.
function clock(seconds) {
  const ms = Math.round(seconds * 1000);
  if (ms < 120e3) return `${ms / 1000} s`;
  const whole = (size) => Math.floor(ms / size);
  const parts = [[whole(86400e3), "d"], [whole(3600e3) % 24, "h"], [whole(60e3) % 60, "min"], [(ms % 60e3) / 1000, "s"]];
  return parts.filter(([number]) => number).map((part) => part.join(" ")).join(" ");
}

function roughly(seconds) {
  const [size, unit] = seconds >= 2 * 86400 ? [86400, "days"] : seconds >= 7200 ? [3600, "h"] : [60, "min"];
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

// "3 5-9 7_0-999" as ranges of jobs, or of one array's tasks. Other words are skipped.
function jobRanges(text) {
  const matches = text.split(/[\s,;]+/).map((word) => /^(?:(\d+)_)?(\d+)(?:-(\d+))?_?$/.exec(word));
  return matches.filter(Boolean).map(([, array, low, high]) => ({ array, low: +low, high: +(high ?? low) }));
}

// An array's id stands for all of its tasks.
function shareAJob(ranges, others) {
  const ids = (range) => (range.array ? { low: +range.array, high: +range.array } : range);
  const overlap = (one, other) => one.low <= other.high && other.low <= one.high;
  const share = (one, other) => overlap(ids(one), ids(other)) && (!one.array || !other.array || overlap(one, other));
  return ranges.some((one) => others.some((other) => share(one, other)));
}

// Fills in a pager, and returns the items of its page. The view counts pages from 1.
function paged(noun, items, page, note) {
  const pages = Math.max(1, Math.ceil(items.length / PAGE_SIZE));
  page = clamp(Math.floor(page) || 1, 1, pages);
  const first = (page - 1) * PAGE_SIZE, shown = items.slice(first, first + PAGE_SIZE);
  const part = pages > 1 ? `${grouped(first + 1)} to ${grouped(first + shown.length)} of ` : "";
  const button = ([text, target]) => Object.assign(element("button", "", text), {
    id: `${noun}-${text}`,
    disabled: target === page,
    onclick: () => {
      change({ [`${noun}Page`]: target, ...(noun === "call" ? { call: "" } : {}) });
      (byId(`${noun}-${text}`).disabled ? byId(`${noun}-pager`).querySelector(":enabled") : byId(`${noun}-${text}`)).focus();
    },
  });
  const targets = { First: 1, Previous: Math.max(1, page - 1), Next: Math.min(pages, page + 1), Last: pages };
  const buttons = pages > 1 ? Object.entries(targets).map(button) : [];
  byId(`${noun}-pager`).replaceChildren(element("span", "", part + note), ...buttons);
  return shown;
}
