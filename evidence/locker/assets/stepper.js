// Steps through a test's attempts together. Choosing a step shows each attempt's page, picture or video at that step,
// and only that step's requests and messages.
{
  /**
   * What the reader has chosen on one test's page. It is kept in the browser's history, so that Back brings it back.
   * @typedef {object} Choice
   * @property {number} column the attempt in which the step was chosen
   * @property {number} step its index; -1 for the whole attempt
   * @property {string} layer "page", "picture" or "video"; empty for whichever suits best
   */

  /** @param {ParentNode} scope @param {string} selector @returns {HTMLElement[]} */
  const within = (scope, selector) => [.../** @type {NodeListOf<HTMLElement>} */ (scope.querySelectorAll(selector))];

  const currentView = () => within(document, ".view.test:has(.stepper)").find((view) => view.offsetParent !== null);

  /** @param {HTMLElement} view @returns {Choice} */
  const choiceOf = (view) => {
    const lengths = within(view, ".attempt").map((column) => within(column, ".steps > li").length);
    return history.state?.[view.id] ?? { column: lengths.indexOf(Math.max(...lengths)), step: -1, layer: "" };
  };

  /** @param {Partial<Choice>} change */
  const choose = (change) => {
    const view = currentView();
    if (!view) return;
    history.replaceState({ [view.id]: { ...choiceOf(view), ...change } }, "");
    show();
  };

  /** Goes round, with the whole attempt between the last step and the first. @param {number} by */
  const advance = (by) => {
    const view = currentView();
    if (!view) return;
    const { column, step } = choiceOf(view);
    const stops = within(within(view, ".attempt")[column], ".steps > li").length + 1;
    choose({ step: ((step + 1 + by + stops) % stops) - 1 });
  };

  const show = () => {
    const view = currentView();
    if (!view) return;
    const choice = choiceOf(view);
    const columns = within(view, ".attempt");
    const steps = within(columns[choice.column], ".steps > li");
    const chosen = steps[choice.step];
    const layer = choice.layer || (chosen ? "page" : "picture");
    view.classList.add("stepping");
    for (const [index, column] of columns.entries()) {
      const partner = chosen?.dataset.pair && within(column, `.steps > [data-pair="${chosen.dataset.pair}"]`)[0];
      const row = index === choice.column ? chosen : partner || undefined;
      showRows(column, row, Boolean(chosen));
      showLayer(column, row, chosen && !row ? "" : layer);
    }
    for (const button of within(view, ".stepper [data-layer]")) button.ariaPressed = String(button.dataset.layer === layer);
    within(view, "[data-whole]")[0].ariaPressed = String(!chosen);
    within(view, ".stepper [role=status]")[0].textContent = chosen
      ? `Step ${choice.step + 1} of ${steps.length}: ${chosen.querySelector("button")?.textContent}`
      : "Choose a step to see the page as it was.";
  };

  /**
   * @param {HTMLElement} column
   * @param {HTMLElement | undefined} row the column's own step
   * @param {boolean} narrowed whether any step is chosen
   */
  const showRows = (column, row, narrowed) => {
    const steps = within(column, ".steps > li");
    for (const step of steps) step.ariaCurrent = step === row ? "step" : null;
    const list = row?.parentElement;
    if (list && (row.offsetTop < list.scrollTop || row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight))
      list.scrollTop = row.offsetTop - list.clientHeight / 2;
    const index = row ? steps.indexOf(row) : -1;
    const isDuring = (/** @type {HTMLElement} */ { dataset }) => Number(dataset.from) <= index && index <= Number(dataset.to);
    for (const part of within(column, ".timed")) {
      const items = within(part, "[data-from]");
      for (const item of items) item.classList.toggle("other-step", narrowed && !isDuring(item));
      within(part, "h3 i")[0].textContent = narrowed && items.length ? `(${items.filter(isDuring).length || "none"} in this step)` : "";
    }
  };

  /**
   * Shows the wanted layer, or else the best that the attempt kept.
   * @param {HTMLElement} column
   * @param {HTMLElement | undefined} row
   * @param {string} wanted empty when the attempt has no such step
   */
  const showLayer = (column, row, wanted) => {
    const viewer = within(column, ".viewer")[0];
    const { page, picture, where, width, height } = (row ?? viewer).dataset;
    const video = within(viewer, "[data-layer=video] > *")[0];
    /** @type {Record<string, unknown>} */
    const kept = { page, picture, video };
    const layer = wanted && ([wanted, "page", "picture", "video"].find((name) => kept[name]) ?? "");
    for (const part of within(viewer, "[data-layer]")) part.classList.toggle("shown", part.dataset.layer === layer);

    const caption = within(viewer, "figcaption")[0];
    if (!caption) return;
    const instead = layer === wanted ? "" : `No ${wanted === "page" ? "snapshot" : wanted} was kept${row ? " of this step" : ""}. `;
    const shown = layer === "page" ? where : layer && instead && `This is the ${layer}.`;
    caption.textContent = wanted ? instead + shown : "This attempt has no such step.";
    const moment = row ? `of step ${row.querySelector(".n")?.textContent} in` : "at the end of";
    const attempt = column.ariaLabel?.toLowerCase();
    if (layer === "page") showPage(viewer, page ?? "", `Page ${moment} ${attempt}`, Number(width), Number(height));
    if (layer === "picture") {
      const link = /** @type {HTMLAnchorElement} */ (viewer.querySelector("a[data-layer=picture]"));
      link.setAttribute("href", picture ?? "");
      Object.assign(link.firstElementChild ?? {}, { src: picture, alt: `Screenshot ${moment} ${attempt}` });
    }
    if (video && row) seek(video, Number(row.dataset.video));
  };

  /**
   * A new iframe takes the old one's place, because a change of address in one would be a step for Back.
   * @param {HTMLElement} viewer
   * @param {string} address
   * @param {string} title
   * @param {number} width
   * @param {number} height
   */
  const showPage = (viewer, address, title, width, height) => {
    const holder = within(viewer, "[data-layer=page]")[0];
    let frame = holder.querySelector("iframe");
    if (!frame || frame.getAttribute("src") !== address) {
      frame = document.createElement("iframe");
      frame.setAttribute("sandbox", "");
      holder.replaceChildren(Object.assign(frame, { src: address, width, height }));
    }
    frame.title = title;
    const scale = Math.min(1, holder.clientWidth / width, 400 / height);
    Object.assign(frame.style, { scale, left: `${(holder.clientWidth - width * scale) / 2}px` });
    holder.style.height = `${Math.ceil(height * scale)}px`;
    const open = Object.assign(document.createElement("a"), { href: address, target: "_blank", textContent: "Full size" });
    within(viewer, "figcaption")[0].append(open);
  };

  /** @param {HTMLElement} video an element that plays it, or the frame of the player without ffmpeg @param {number} ms */
  const seek = (video, ms) => {
    if (video instanceof HTMLVideoElement) {
      video.pause();
      video.currentTime = ms / 1000;
    } else if (video instanceof HTMLIFrameElement) {
      const send = () => video.contentWindow?.postMessage(ms, "*");
      video.addEventListener("load", send, { once: true });
      send();
    }
  };

  addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const { layer, advance: by, whole } = /** @type {HTMLElement | null} */ (target.closest(".stepper button"))?.dataset ?? {};
    const row = target.closest("a") ? null : target.closest(".steps > li");
    const view = currentView();
    if (layer) choose({ layer });
    else if (by) advance(Number(by));
    else if (whole !== undefined) choose({ step: -1 });
    else if (row && view) {
      const column = within(view, ".attempt").findIndex((attempt) => attempt.contains(row));
      choose({ column, step: [...(row.parentElement?.children ?? [])].indexOf(row) });
    }
  });
  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const taken = /** @type {HTMLElement} */ (event.target).closest("input, select, video, dialog, pre");
    if (by && !taken && !event.altKey && !event.metaKey && !event.ctrlKey && !event.shiftKey) advance(by);
  });
  for (const type of ["DOMContentLoaded", "load", "hashchange", "resize"]) addEventListener(type, show);
}
