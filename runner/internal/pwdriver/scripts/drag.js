/**
 * Plays the system's part in a native drag, until the mouse button is released. A stock Firefox starts one for
 * WebDriver's mouse, but then has nothing to carry it with.
 */
// oxlint-disable-next-line no-unused-vars -- the driver evaluates this file as a function
function drag() {
  const armed = new AbortController();
  /** @type {{source: EventTarget, data: DataTransfer, over: Element | null, accepted: boolean} | undefined} */
  let carried;

  /**
   * Returns whether the page cancelled the event.
   * @param {EventTarget | null} target @param {string} type @param {MouseEvent} at @param {EventTarget | null} [relatedTarget]
   */
  function fire(target, type, at, relatedTarget) {
    const { clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey } = at;
    const event = new DragEvent(type, {
      clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey, relatedTarget,
      bubbles: true, cancelable: true, composed: true, view: window,
    });
    Object.defineProperty(event, "dataTransfer", { value: carried?.data });
    return target?.dispatchEvent(event) === false;
  }

  /** @param {MouseEvent} at */
  function elementAt({ clientX, clientY }) {
    let element = document.elementFromPoint(clientX, clientY);
    for (let inner; (inner = element?.shadowRoot?.elementFromPoint(clientX, clientY)) && inner !== element; ) element = inner;
    return element;
  }

  /** @param {DragEvent} event */
  function start(event) {
    // The real event's data can be read only while it is dispatched, so the page gets a copy that lasts.
    event.preventDefault();
    event.stopImmediatePropagation();
    const data = new DataTransfer();
    for (const type of event.dataTransfer?.types ?? []) data.setData(type, event.dataTransfer?.getData(type) ?? "");
    carried = { source: event.composedPath()[0], data, over: null, accepted: false };
    if (fire(carried.source, "dragstart", event)) carried = undefined;
  }

  /** @param {MouseEvent} event */
  function move(event) {
    if (!carried) return;
    const [left, over] = [carried.over, elementAt(event)];
    fire(carried.source, "drag", event);
    if (over !== left) {
      fire(over, "dragenter", event, left);
      fire(left, "dragleave", event, over);
    }
    carried.over = over;
    carried.accepted = fire(over, "dragover", event);
  }

  /** @param {MouseEvent} event */
  function release(event) {
    // The click that follows must still be held back.
    setTimeout(() => armed.abort());
    if (!carried) return;
    carried.data.dropEffect = !carried.accepted ? "none" : carried.data.dropEffect === "none" ? "move" : carried.data.dropEffect;
    fire(carried.over, carried.accepted ? "drop" : "dragleave", event);
    fire(carried.source, "dragend", event);
  }

  /** @param {string} type @param {(event: any) => void} handle */
  function on(type, handle) {
    addEventListener(type, (event) => event.isTrusted && handle(event), { capture: true, signal: armed.signal });
  }
  on("dragstart", start);
  on("mousemove", move);
  on("mouseup", release);
  // During a real drag the page hears nothing of the mouse.
  for (const type of ["mousemove", "mouseup", "mouseover", "mouseout", "pointermove", "pointerup", "click"]) {
    on(type, (/** @type {Event} */ event) => {
      if (!carried) return;
      event.stopImmediatePropagation();
      if (type === "click") event.preventDefault();
    });
  }
}
