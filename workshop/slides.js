// Shows one slide at a time, and its parts one by one. The address keeps the place.
const parts = [...document.querySelectorAll(".part")];
const slides = [...document.querySelectorAll(".slide")];
let at = 0;

function show(index) {
  at = Math.max(0, Math.min(index, parts.length - 1));
  const slide = parts[at].parentElement;
  slides.forEach((each) => (each.hidden = each !== slide));
  parts.forEach((each, i) => (each.hidden = i > at));
  document.querySelector("#place").textContent = `${slides.indexOf(slide) + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${at}`);
  if (parts[at] === slide.firstElementChild) scrollTo(0, 0);
  else parts[at].scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", (event) => {
  const step = { " ": 1, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.activeElement.blur(); // Or Space would also fold the answer that was just clicked.
  show(at + step);
});
document.querySelector("#back").onclick = () => show(at - 1);
document.querySelector("#on").onclick = () => show(at + 1);
show(parseInt(location.hash.slice(1)) || 0);
