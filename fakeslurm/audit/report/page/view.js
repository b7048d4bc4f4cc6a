// The address is the page's only state. Every control changes the address, and the page is drawn from it.

const sections = all(".run");
const keyOf = (section) => new URLSearchParams(section.dataset.address.slice(1)).get("scenario");
let view, section, run;

function addressOf(values) {
  return `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value !== ""))}`;
}

function addressWith(changes) {
  return addressOf({ ...view, at: "", ...changes });
}

// Changes the view in place. Back undoes a step, but not each key that was typed.
function change(changes, { step = true } = {}) {
  history[step ? "pushState" : "replaceState"]({}, "", addressWith(changes));
  draw();
}

// Goes where a link leads.
function follow(address) {
  history.pushState({}, "", address);
  draw();
  arrive();
}

function arrive() {
  const part = view.at ?? (view.call ? "call" : view.jobs ? "timeline" : "findings");
  const opened = part === "call" && byId(`call-${view.call}`)?.firstChild;
  const target = opened || { call: byId("calls"), calls: byId("calls"), timeline: byId("timeline") }[part];
  if (section && target instanceof Element) {
    target.scrollIntoView({ block: opened ? "center" : "start" });
    target.focus({ preventScroll: true });
  } else {
    (section ?? byId("overview")).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function draw() {
  view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const chosen = sections.length === 1 ? sections[0] : sections.find((each) => keyOf(each) === view.scenario);
  if (chosen && chosen !== section) run = withCalls(JSON.parse(chosen.querySelector("script").textContent));
  section = chosen;
  for (const each of sections) each.hidden = each !== section;
  for (const each of all(".of-a-run")) each.hidden = !section;
  if (sections.length > 1) byId("overview").hidden = byId("brand").hidden = Boolean(section);
  document.title = section ? `${keyOf(section)}: fakeslurm report` : "fakeslurm report";
  if (!section) return;
  if (sections.length > 1) byId("run").selectedIndex = sections.indexOf(section);
  for (const input of all("[data-view]")) {
    const value = view[input.dataset.view] ?? "";
    if (input.type === "checkbox") input.checked = Boolean(value);
    else if (input.value !== value) input.value = value;
  }
  for (const link of all("[data-part]")) link.href = addressWith({ at: link.dataset.part });
  drawTimeline();
  drawCalls();
}
