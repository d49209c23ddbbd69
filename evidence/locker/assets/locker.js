// The pages are whole without this script. It adds the keyboard, the theme, zoom and copying, and in a static
// file the filters that the server would otherwise apply.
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
    const links = visible("[data-zoom]").filter((link) => link.className === zoomed?.className);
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
      /** @type {HTMLElement | null} */ (target.querySelector("[data-zoom]"))?.click();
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
    ["[data-static] .chip", (chip) => setFilter("verdict", chip.hasAttribute("aria-current") ? "" : (chip.dataset.verdict ?? ""))],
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

  /** @param {string} name @param {string} value */
  function setFilter(name, value) {
    const address = new URL(location.href);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history.replaceState(null, "", address);
    applyFilters();
  }

  function applyFilters() {
    const query = new URLSearchParams(location.search);
    const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const wanted = ["verdict", "signature", "browser", "device"].filter((name) => query.get(name));
    const rows = /** @type {HTMLTableRowElement[]} */ (all("#results tbody tr"));
    if (rows.length === 0) return;
    for (const row of rows) {
      /** @type {Record<string, string | null | undefined>} */
      const has = { ...row.dataset, verdict: row.cells[0].textContent };
      const text = [has.verdict, has.signature, row.cells[1].textContent, row.cells[2].textContent].join(" ").toLowerCase();
      row.hidden = !wanted.every((name) => has[name] === query.get(name)) || !words.every((word) => text.includes(word));
    }
    for (const chip of all(".chip")) chip.ariaCurrent = chip.dataset.verdict === query.get("verdict") ? "true" : null;
    const shown = rows.filter((row) => !row.hidden).length;
    const signature = query.get("signature") ? ` with signature ${query.get("signature")}` : "";
    all("#filtered span")[0].textContent = `${shown} of ${rows.length}${signature}`;
    byId("overview").hidden = words.length + wanted.length > 0;
    byId("filtered").hidden = !byId("overview").hidden;
    byId("results").hidden = shown === 0;
    byId("no-match").hidden = shown > 0;
  }

  /** @param {HTMLFormElement} form */
  function watchFilters(form) {
    if (!isStatic) {
      form.addEventListener("change", (event) => event.target instanceof HTMLSelectElement && form.requestSubmit());
      form.addEventListener("formdata", ({ formData }) => {
        for (const [name, value] of Array.from(formData)) if (value === "") formData.delete(name);
      });
      return;
    }
    for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
      field.value = new URLSearchParams(location.search).get(field.name) ?? "";
      field.addEventListener("input", () => setFilter(field.name, field.value));
    }
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      move(1);
    });
    applyFilters();
  }

  const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

  /** A static file may hold hundreds of views, so each is prepared only when it is shown. */
  function showView() {
    for (const video of document.querySelectorAll("video")) {
      if (video.offsetParent) Object.assign(video, { preload: "metadata", poster: video.dataset.still });
      else video.pause();
    }
    for (const player of visible("iframe:not([src])")) player.setAttribute("src", player.dataset.src ?? "");
    for (const time of visible("time")) time.textContent = dates.format(new Date(time.getAttribute("datetime") ?? ""));
    for (const row of visible(".scroll .diverges")) {
      const list = /** @type {HTMLElement} */ (row.parentElement);
      list.scrollTop = row.offsetTop - list.offsetTop - list.clientHeight / 2;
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
    for (const form of all("form.filters")) watchFilters(/** @type {HTMLFormElement} */ (form));
    showView();
  });
})();
