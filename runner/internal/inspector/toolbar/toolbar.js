// The toolbar's window. The Go side shows it a view, and waits for its next command.

/**
 * It mirrors `view` in toolbar.go.
 * @typedef {{mode: string, status: string, picking: string, pointed: string, picked: string, picks: number,
 *   notice: string, about: string, name: string, steps: string[] | null}} View
 * @typedef {{name: string, text: string}} Command
 */

/** @param {string} markup */
// oxlint-disable-next-line no-unused-vars -- the Go side appends the call
function mountToolbar(markup) {
  document.documentElement.lang = "en";
  document.body.innerHTML = markup;
  const part = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

  /** @type {Command[]} */
  const commands = [];
  let wake = () => {};
  const send = (/** @type {string | undefined} */ name, text = "") => {
    commands.push({ name: name ?? "", text });
    wake();
  };
  for (const button of all("button[data-command]")) button.addEventListener("click", () => send(button.dataset.command));
  for (const button of all("[data-pick]")) {
    button.addEventListener("click", () => send("pick", button.ariaPressed === "true" ? "" : button.dataset.pick));
  }
  for (const form of all("form")) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      send(form.dataset.command, form.querySelector("input")?.value);
      if (form.dataset.command === "report") /** @type {HTMLFormElement} */ (form).reset();
    });
  }
  part("name").addEventListener("input", () => send("name", part("name").value));
  part("copy").addEventListener("click", () => {
    part("locator").select();
    document.execCommand("copy"); // a blank page has no navigator.clipboard
  });
  addEventListener("keydown", (event) => event.key === "Escape" && send("pick"));

  /** @type {View | undefined} */
  let shown;
  const show = (/** @type {View} */ view) => {
    for (const element of all("[data-in]")) element.hidden = !element.dataset.in?.split(" ").includes(view.mode);
    for (const button of all("[data-pick]")) button.ariaPressed = String(button.dataset.pick === view.picking);
    part("status").textContent = part("status").dataset.state = view.status;
    part("pause").textContent = view.status === "Paused" ? "Resume" : "Pause";
    part("undo").disabled = !view.steps?.length;
    part("pointed").textContent = view.pointed || "Point at the page to see a locator.";
    part("notice").textContent = view.notice;
    part("about").textContent = view.about;
    part("naming").hidden ||= !view.name;
    part("name").placeholder = view.name;
    if (view.picks !== shown?.picks) part("locator").value = view.picked;
    if (view.steps?.join("\n") !== shown?.steps?.join("\n")) {
      part("steps").replaceChildren(...(view.steps ?? []).map((step) => Object.assign(document.createElement("li"), { textContent: step })));
      part("steps").scrollTop = part("steps").scrollHeight;
    }
    shown = view;
  };
  const nextCommand = async () => {
    if (!commands.length) await new Promise((resolve) => (wake = () => resolve(0)));
    return commands.shift();
  };
  Object.assign(globalThis, { show, nextCommand });
}
