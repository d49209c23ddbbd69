// Plays the page's images, each from the millisecond in its data-at attribute.

const images = [...document.querySelectorAll("img")];
const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
const slider = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const clock = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const times = images.map((image) => Number(image.dataset.at));
const length = times[times.length - 1];
let animation = 0;

/** @param {number} time */
function show(time) {
  const current = times.filter((at) => at <= time).length - 1;
  images.forEach((image, index) => (image.hidden = index !== current));
  slider.value = String(time);
  clock.value = `${(time / 1000).toFixed(1)} / ${(length / 1000).toFixed(1)} s`;
}

function pause() {
  cancelAnimationFrame(animation);
  animation = 0;
  button.textContent = "Play";
}

function play() {
  const start = performance.now() - (slider.valueAsNumber < length ? slider.valueAsNumber : 0);
  const advance = () => {
    const time = Math.min(performance.now() - start, length);
    show(time);
    if (time < length) animation = requestAnimationFrame(advance);
    else pause();
  };
  button.textContent = "Pause";
  advance();
}

button.addEventListener("click", () => (animation ? pause() : play()));
slider.addEventListener("input", () => {
  pause();
  show(slider.valueAsNumber);
});
// The Locker moves the video to the step that its reader chose.
addEventListener("message", ({ data }) => {
  if (typeof data !== "number") return;
  pause();
  show(Math.max(0, Math.min(data, length)));
});
slider.max = String(length);
show(length);
