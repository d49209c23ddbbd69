// What happens between the moment when an element is ready and the end of the input: whether the pointer really
// arrived on the element, and whether the page began to navigate.

const PRESS_EVENTS = ["pointerdown", "mousedown", "touchstart"];
const RELEASE_EVENTS = [
  "pointerup",
  "mouseup",
  "touchend",
  "touchcancel",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

const pressesPointer = oneOf("click dblclick tap check uncheck upload drag");

/**
 * @typedef {object} Watch
 * @property {number} id
 * @property {AbortController} listening
 * @property {boolean} [arrived] undefined until the pointer's first event
 * @property {boolean} [asked] `afterClick` has been called
 * @property {() => void} [onAsked]
 * @property {Element} [intruder] what that event hit instead
 * @property {() => boolean} navigates
 * @property {() => string | undefined} download the address of a download that the page has asked for
 * @property {() => Answer | null} [lostText] why the text did not reach the page
 * @property {(leaves?: boolean) => Answer} [verify] whether the action has had its effect, also given that it leaves the page
 * @property {() => boolean} [isOnIframe] whether an iframe has come under the pointer; unset if one was aimed at
 * @property {boolean} [blurred] the window has lost the focus
 * @property {HTMLInputElement} [chooser] the file input that the action tried to open
 */

/** @type {Watch | undefined} */
let currentWatch;

function stopWatching() {
  currentWatch?.listening.abort(STOPPED);
  currentWatch = undefined;
}

/**
 * Watches one action, in place of any before it, and gives the id for `methods.finish`.
 * @param {string} verb
 * @param {(path: EventTarget[]) => boolean} isOnTarget
 * @param {Partial<Watch>} [more]
 */
function startWatching(verb, isOnTarget, more) {
  stopWatching();
  const listening = new AbortController();
  const watch = (currentWatch = { id: freshId(), listening, ...watchNavigation(listening.signal), ...more });
  if (verb === "hover") guard(watch, ["mousemove"], [], isOnTarget);
  else if (pressesPointer(verb)) guard(watch, PRESS_EVENTS, RELEASE_EVENTS, isOnTarget);
  if (verb === "upload") catchChooser(watch);
  return watch.id;
}

/**
 * If the first event is not on the target, the page hears neither it nor those that follow, and the action can be
 * made again. Once it is on the target the action has begun, and nothing is held back.
 * @param {Watch} watch
 * @param {string[]} first
 * @param {string[]} following
 * @param {(path: EventTarget[]) => boolean} isOnTarget
 */
function guard(watch, first, following, isOnTarget) {
  const listener = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    if (watch.arrived === undefined && first.includes(event.type)) {
      const path = event.composedPath();
      watch.arrived = isOnTarget(path);
      watch.intruder = path.find((node) => node instanceof Element);
    }
    if (watch.arrived !== false) return;
    event.stopImmediatePropagation();
    // Cancelling pointerdown would suppress mousedown, and with it the chance to keep the focus where it is.
    if (event.cancelable && event.type !== "pointerdown") event.preventDefault();
  };
  for (const type of [...first, ...following]) {
    window.addEventListener(type, listener, { capture: true, passive: false, signal: watch.listening.signal });
  }
  window.addEventListener("blur", () => (watch.blurred = true), { signal: watch.listening.signal });
}

/**
 * Text goes to whatever has the focus and is selected when it arrives. By then the page may have redrawn the field,
 * locked it, or reformatted it and so dropped the selection.
 * @param {Watch} watch
 * @param {Element} control
 * @param {string} text
 */
function watchText(watch, control, text) {
  /** @type {Event[]} */
  const heard = [];
  const listener = (/** @type {Event} */ event) => {
    if (!heard.length && event.type !== "input" && isFormField(control)) selectAll(control);
    if (event.target !== document.body || document.body.isContentEditable) heard.push(event);
  };
  const options = { capture: true, signal: watch.listening.signal };
  for (const type of ["keydown", "beforeinput", "input"]) window.addEventListener(type, listener, options);
  control.addEventListener("input", listener, options);
  watch.lostText = () => {
    // A page that cancels the input has had it, as an editor or a filter for digits does.
    if (heard.some((event) => event.type === "input" || event.defaultPrevented)) return null;
    if (!control.isConnected) return heard.length ? null : { kind: "unstable", received: "it was replaced" };
    const holdsIt = (isFormField(control) ? control.value : squeeze(fullText(control))) === text;
    if (holdsIt) return null;
    return isReadOnly(control) ? { kind: "readonly" } : { kind: "unfit", received: `${preview(control)} did not take the text` };
  };
}

/**
 * Keeps the file dialog shut, and notes the input that asked for it.
 * @param {Watch} watch
 */
function catchChooser(watch) {
  const listener = (/** @type {Event} */ event) => {
    const [input] = event.composedPath();
    if (!(input instanceof HTMLInputElement) || input.type !== "file") return;
    event.preventDefault();
    watch.chooser = input;
  };
  window.addEventListener("click", listener, { capture: true, signal: watch.listening.signal });
}

/**
 * Gives functions that tell whether a new main document, or a download, has been asked for since now.
 * @param {AbortSignal} signal
 */
function watchNavigation(signal) {
  const api = window === window.top ? navigationApi() : undefined;
  /** @type {any} */
  let navigate;
  let downloads = false; // Firefox does not always say so in its navigate event
  /** @type {(() => boolean)[]} */
  const requests = [];
  api?.addEventListener(
    "navigate",
    (/** @type {any} */ event) => {
      if (!event.destination.sameDocument) navigate = { event, entry: api.currentEntry };
    },
    { signal },
  );
  window.addEventListener("submit", (event) => requests.push(() => submitsToTop(event)), { capture: true, signal });
  window.addEventListener(
    "click",
    (event) => {
      const link = event.composedPath().find((node) => node instanceof Element && node.matches("a[href], area[href]"));
      downloads ||=
        link instanceof Element &&
        link.hasAttribute("download") &&
        /** @type {HTMLAnchorElement} */ (link).origin === location.origin;
      if (link && !api) requests.push(() => leadsTopAway(event, /** @type {HTMLAnchorElement} */ (link)));
    },
    { capture: true, signal },
  );
  const download = () =>
    navigate && !navigate.event.defaultPrevented && (downloads || navigate.event.downloadRequest !== null)
      ? navigate.event.destination.url
      : undefined;
  const navigates = () => {
    if (!navigate) return requests.some((leaves) => leaves());
    const { event, entry } = navigate;
    const intercepted = api?.currentEntry !== entry;
    return !event.defaultPrevented && !intercepted && !download() && isDocumentUrl(event.destination.url);
  };
  return { navigates, download };
}

/** @param {string} url */
function isDocumentUrl(url) {
  return /^(https?|file|blob|about):/.test(url);
}

/** @param {string | null | undefined} written the target attribute of a link or form */
function targetsTop(written) {
  const target = (written || document.querySelector("base[target]")?.getAttribute("target") || "_self").toLowerCase();
  return (
    target === "_top" ||
    (target === "_parent" && window.parent === window.top) ||
    (target === "_self" && window === window.top)
  );
}

/** @param {SubmitEvent} event */
function submitsToTop({ target: form, submitter, defaultPrevented, isTrusted }) {
  if (defaultPrevented || !isTrusted || !(form instanceof HTMLFormElement) || !form.isConnected) return false;
  const setting = (/** @type {string} */ name) =>
    submitter?.getAttribute("form" + name) ?? form.getAttribute(name) ?? "";
  if (setting("method").toLowerCase() === "dialog" || /^\s*(javascript:|mailto:|#)/i.test(setting("action")))
    return false;
  return targetsTop(setting("target"));
}

/**
 * @param {MouseEvent} event
 * @param {HTMLAnchorElement} link
 */
function leadsTopAway(event, link) {
  if (event.defaultPrevented || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
    return false;
  const url = String(link.href);
  const staysOnPage = url.includes("#") && url.split("#")[0] === location.href.split("#")[0];
  return (
    !staysOnPage && !link.hasAttribute("download") && isDocumentUrl(url) && targetsTop(link.getAttribute("target"))
  );
}

/** Tells, while the button is still down, whether the press missed its target and is being kept from the page. */
methods.pressMissed = (/** @type {Question} */ { id }) => (currentWatch?.id === id && currentWatch.arrived === false ? { kind: "covered" } : {});

/** Starts to watch for a navigation alone. */
methods.watch = () => ({ id: startWatching("", () => true) });

/** Says whether the watched click has had its effect should it leave the page, as soon as the page has handled it. */
methods.afterClick = (/** @type {Question} */ question) =>
  new Promise((resolve) => {
    const watch = currentWatch;
    if (watch?.id !== question.id) return resolve({});
    const { signal } = watch.listening;
    const report = () => resolve(watch.verify?.(true) ?? {});
    watch.asked = true;
    watch.onAsked?.();
    window.addEventListener("click", () => void nextTask().then(report), { capture: true, signal });
    // After input, a browser may put off the next task until it has drawn, and by then the document can be gone.
    window.addEventListener("pagehide", report, { signal });
    signal.addEventListener("abort", report);
  });

/** Resolves once `afterClick` is waiting. A click that was sent earlier could overtake it. */
methods.whenAsked = (/** @type {Question} */ question) =>
  new Promise((resolve) => {
    if (currentWatch?.id !== question.id || currentWatch.asked) resolve({});
    else currentWatch.onAsked = () => resolve({});
  });

/** Says how the action went. A failure without `acted` means that it missed its target and may be repeated. */
methods.finish = async (/** @type {Question} */ question) => {
  const watch = currentWatch;
  if (watch?.id !== question.id) return { navigating: window === window.top }; // this is already the next document
  try {
    if (watch.arrived === false) return { kind: "covered", received: watch.intruder ? preview(watch.intruder) : "" };
    const lost = !watch.navigates() && watch.lostText?.();
    if (lost) return lost;
    // An iframe that slides over the target takes the events and the focus, and this document hears nothing.
    const wentToIframe = watch.arrived === undefined && watch.isOnIframe && (watch.blurred || watch.isOnIframe());
    if (wentToIframe) return { kind: "covered", received: "<iframe>" };
    const { verify } = watch;
    const effect = verify ? await waitFor(question, () => (watch.navigates() ? {} : verify())) : {};
    return { ...effect, acted: true, navigating: watch.navigates(), download: watch.download() };
  } finally {
    watch.listening.abort(STOPPED);
  }
};
