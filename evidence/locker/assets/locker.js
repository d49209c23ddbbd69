// The pages are whole without scripts. This one adds the keyboard, the theme, zoom and copying.
(() => {
  const root = document.documentElement;
  const isStatic = root.hasAttribute("data-static");

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @param {string} id */
  const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));
  /** @param {string} selector @returns {HTMLElement[]} */
  const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
  /** @param {string} selector */
  const visible = (selector) => all(selector).filter((element) => element.offsetParent !== null);

  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemDark.matches);
  const showTheme = () => byId("theme").setAttribute("aria-pressed", String(isDark()));

  /** Storage may be refused, and then a choice lasts for one page. @param {(storage: Storage) => void} use */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {}
  }

  function toggleTheme() {
    const theme = isDark() ? "light" : "dark";
    root.dataset.theme = theme;
    showTheme();
    // Choosing what the system has goes back to following the system.
    withStorage((s) => (isDark() === systemDark.matches ? s.removeItem("retrial-theme") : s.setItem("retrial-theme", theme)));
  }

  let toastTimer = 0;
  /** @param {string} text */
  function toast(text) {
    byId("toast").textContent = text;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => byId("toast").replaceChildren(), 4000);
  }

  /** @param {HTMLElement} source */
  async function copy(source) {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      toast("Copied");
    } catch {
      source.closest("details")?.setAttribute("open", "");
      source.scrollIntoView({ block: "nearest" });
      getSelection()?.selectAllChildren(source);
      toast(document.execCommand("copy") ? "Copied" : "The browser refused to copy. The text is selected.");
    }
  }

  /** @type {HTMLElement | undefined} */
  let zoomed;
  /** @param {HTMLElement} link */
  function zoom(link) {
    zoomed = link;
    const image = /** @type {HTMLImageElement} */ (byId("zoom").querySelector("img"));
    image.src = link.getAttribute("href") ?? "";
    image.alt = byId("zoom-title").textContent = link.querySelector("img")?.alt ?? "";
    if (!dialog("zoom").open) dialog("zoom").showModal();
  }

  /** Goes to the next picture of the same kind, so that attempts can be compared in place. @param {number} by */
  function flip(by) {
    const links = visible("[data-zoom]").filter((link) => link.classList[0] === zoomed?.classList[0]);
    if (zoomed) zoom(links[(links.indexOf(zoomed) + by + links.length) % links.length]);
  }

  function toggleSize() {
    const actual = all(".stage")[0].classList.toggle("actual");
    byId("actual-size").setAttribute("aria-pressed", String(actual));
  }

  /** @param {number} by */
  function move(by) {
    const rows = visible("[data-row]");
    const at = rows.findIndex((row) => (row.closest("tr") ?? row).contains(document.activeElement));
    rows[at < 0 ? 0 : at + by]?.focus();
  }

  /** @type {Record<string, () => void>} */
  const keys = {
    j: () => move(1),
    k: () => move(-1),
    u: () => visible("[data-up]")[0]?.click(),
    t: toggleTheme,
    "/": () => visible("input[type=search]")[0]?.focus(),
    "?": () => dialog("keys").showModal(),
  };

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (dialog("zoom").open) {
      if (event.key === "ArrowLeft" || event.key === "ArrowRight") flip(event.key === "ArrowLeft" ? -1 : 1);
    } else if (target.matches("input, select")) {
      if (event.key === "Escape") target.blur();
    } else if (event.key === "Enter" && target.matches(".attempt")) {
      /** @type {HTMLElement | null} */ (target.querySelector("[data-zoom][href]"))?.click();
      event.preventDefault();
    } else if (Object.hasOwn(keys, event.key) && !dialog("keys").open) {
      keys[event.key]();
      event.preventDefault();
    }
  }

  /** @type {[selector: string, action: (element: HTMLElement) => void][]} */
  const clicks = [
    ["#theme", toggleTheme],
    ["#show-keys", keys["?"]],
    ["[data-copy]", (button) => copy(byId(button.dataset.copy ?? ""))],
    ["[data-zoom]", zoom],
    ["[data-flip]", (button) => flip(Number(button.dataset.flip))],
    ["#actual-size, .stage img", toggleSize],
  ];

  /** @param {MouseEvent} event */
  function onClick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    for (const [selector, action] of clicks) {
      const element = /** @type {HTMLElement} */ (event.target).closest(selector);
      if (!element) continue;
      event.preventDefault();
      action(/** @type {HTMLElement} */ (element));
      return;
    }
  }

  /** @param {Element} element */
  const isInView = (element) => /** @type {HTMLElement} */ (element.closest(".view")).offsetParent !== null;

  /** A static file may hold hundreds of views, so each is prepared only when it is shown. */
  function showView() {
    for (const video of document.querySelectorAll("video")) {
      if (isInView(video)) Object.assign(video, { preload: "metadata", poster: video.dataset.still });
      else video.pause();
    }
    for (const player of all("iframe[data-src]:not([src])").filter(isInView)) player.setAttribute("src", player.dataset.src ?? "");
    for (const row of visible(".scroll .differs")) {
      const list = /** @type {HTMLElement} */ (row.parentElement);
      list.scrollTop += row.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 4;
    }
    const heading = visible("h1")[0];
    if (isStatic && heading) document.title = `${heading.textContent} · retrial`;
  }

  /** Keeps the keyboard's place: on a test's heading, or back on its row. @param {HashChangeEvent} event */
  function onViewChange(event) {
    showView();
    const from = new URL(event.oldURL).hash;
    const row = visible("a[data-row]").find((link) => from.startsWith("#t-") && link.getAttribute("href") === from);
    (row ?? visible("h1")[0])?.focus();
  }

  /** The server has put the token in a cookie. Without it, the address is safe to copy. */
  function forgetToken() {
    const address = new URL(location.href);
    if (!address.searchParams.has("token")) return;
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }

  forgetToken();
  withStorage((storage) => {
    const theme = storage.getItem("retrial-theme");
    if (theme) root.dataset.theme = theme;
  });
  addEventListener("DOMContentLoaded", () => {
    showTheme();
    systemDark.addEventListener("change", showTheme);
    addEventListener("keydown", onKey);
    addEventListener("click", onClick);
    addEventListener("hashchange", onViewChange);
    // The fragment takes effect, and so picks the view, only once the document is parsed.
    addEventListener("load", showView);
    addEventListener("beforeprint", () => all("img[loading]").forEach((image) => image.removeAttribute("loading")));
    showView();
  });
})();
