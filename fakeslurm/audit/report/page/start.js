// What each control does, and the first drawing.

for (const input of all("[data-view]")) {
  const isBox = input.type === "checkbox", restart = input.closest("#calls") ? { call: "", callPage: "" } : { jobPage: "" };
  input.oninput = () => change({ [input.dataset.view]: isBox ? (input.checked ? 1 : "") : input.value, ...restart }, { step: isBox });
}
for (const button of all("[data-key]")) button.onclick = () => steer(button.dataset.key);
byId("run")?.addEventListener("change", ({ target }) => {
  follow(sections[target.selectedIndex].dataset.address);
  target.focus();
});
byId("timeline").onmousedown = dragToZoom;
byId("chart").onkeydown = keyInChart;
byId("chart").addEventListener("focusin", focusInChart);
byId("chart").addEventListener("focusout", () => (byId("readout").hidden = true));
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link.getAttribute("href"));
});
addEventListener("resize", () => section && pixels !== byId("axis").querySelector(".track").clientWidth && drawTimeline());

// On Back and on reloading, the browser puts the page where it was. An address that it has not seen has no state.
function openAddress() {
  draw();
  if (history.state) return;
  history.replaceState({}, "");
  if (location.hash) arrive();
}
addEventListener("popstate", openAddress);
openAddress();
