// What the person of the recorder's tests can see.
// oxlint-disable no-unused-vars -- the test appends a call

/** Finds "selector" or "selector=its text". Parts joined by " >> " lead into a frame or a shadow root. */
function middleOf(name) {
  let [root, offset, element] = [document, { x: 0, y: 0 }, null];
  for (const part of name.split(" >> ")) {
    if (element?.contentDocument) offset = element.getBoundingClientRect();
    if (element) root = element.contentDocument ?? element.shadowRoot ?? element;
    const [, selector, text] = /^((?:[^=[]|\[.*?\])*)(?:=(.*))?$/.exec(part);
    element = [...root.querySelectorAll(selector)].find((found) => found.checkVisibility() && (!text || found.textContent.trim() === text));
    if (!element) return null;
  }
  const box = element.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const layers = element.getRootNode().elementsFromPoint(x, y);
  const top = layers.find((layer) => element.contains(layer) || getComputedStyle(layer).backgroundColor !== "rgba(0, 0, 0, 0)");
  const isShielded = getComputedStyle(document.body).pointerEvents === "none"; // while a snapshot is picked
  return isShielded || element.contains(top) ? { x: offset.x + x, y: offset.y + y } : null;
}

async function twoFrames() {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

async function restingMiddle(name) {
  const before = middleOf(name);
  await twoFrames();
  return JSON.stringify(before) === JSON.stringify(middleOf(name)) ? before : null;
}

/** Resolves once the page's clock has ticked a few times, from which the recorder learns to pass over it. */
async function clockTicks() {
  for (let ticks = 0, shown = 0; ticks < 4; await twoFrames()) {
    if (Number(shownIn("time")) > shown + 300) [ticks, shown] = [ticks + 1, Number(shownIn("time"))];
  }
}

function shownIn(selector) {
  const element = document.querySelector(selector);
  return typeof element?.value === "string" ? element.value : (element?.textContent ?? "");
}

function watchPointer() {
  window.pointerSeen = new Promise((resolve) => {
    addEventListener("pointermove", (event) => resolve({ x: event.clientX, y: event.clientY }), { capture: true, once: true });
    setTimeout(resolve, 2000, null);
  });
}
