// Keeps the address, the filters and the list in agreement. In a static file it also does the server's filtering.
{
  const isStatic = document.documentElement.hasAttribute("data-static");

  /** @param {string} selector @returns {HTMLElement[]} */
  const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];

  /**
   * @param {string} name
   * @param {string} value
   * @param {boolean} isStep whether Back undoes it, as it should not do for each letter that is typed
   */
  const setFilter = (name, value, isStep) => {
    const address = new URL(location.href);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history[isStep ? "pushState" : "replaceState"](null, "", address);
    filterRows();
  };

  /** It mirrors filter.matches in search.go. */
  const filterRows = () => {
    const query = new URLSearchParams(location.search);
    const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const rows = /** @type {HTMLTableRowElement[]} */ (all("#results tbody tr"));
    if (rows.length === 0) return;
    /** @type {Record<string, number>} */
    const counts = {};
    for (const row of rows) {
      const has = row.dataset;
      const is = (/** @type {string} */ name) => !query.get(name) || has[name] === query.get(name);
      const text = [has.verdict, has.signature, has.also, row.cells[1].textContent, row.cells[2].textContent].join(" ").toLowerCase();
      const found = ["signature", "browser", "device"].every(is) && words.every((word) => text.includes(word));
      if (found) counts[has.verdict ?? ""] = (counts[has.verdict ?? ""] ?? 0) + 1;
      row.hidden = !found || !is("verdict");
    }
    for (const chip of all(".chip")) {
      chip.ariaCurrent = chip.dataset.verdict === query.get("verdict") ? "true" : null;
      chip.querySelector("b")?.replaceChildren((counts[chip.dataset.verdict ?? ""] ?? 0).toLocaleString("en"));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    const active = words.length > 0 || ["verdict", "signature", "browser", "device"].some((name) => query.get(name));
    const signature = query.get("signature") ? ` with signature ${query.get("signature")}` : "";
    all("#filtered span")[0].textContent = `${shown} of ${rows.length}${signature}`;
    for (const [id, hidden] of Object.entries({ overview: active, filtered: !active, results: shown === 0, "no-match": shown > 0 }))
      all("#" + id)[0].hidden = hidden;
  };

  /** After Back, a browser puts into the controls what they last held, whatever the address says. */
  const followAddress = () => {
    for (const form of /** @type {HTMLFormElement[]} */ (all("form.filters"))) form.reset();
    if (!isStatic) return;
    for (const field of /** @type {HTMLInputElement[]} */ (all("form.filters [name]")))
      field.value = new URLSearchParams(location.search).get(field.name) ?? "";
    filterRows();
  };

  /** @param {HTMLElement} form */
  const filterInPlace = (form) => {
    form.addEventListener("input", ({ target }) => {
      const { name, value } = /** @type {HTMLInputElement} */ (target);
      setFilter(name, value, target instanceof HTMLSelectElement);
    });
    form.addEventListener("click", (event) => {
      const chip = /** @type {HTMLElement} */ (event.target).closest(".chip");
      if (!(chip instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      setFilter("verdict", chip.hasAttribute("aria-current") ? "" : (chip.dataset.verdict ?? ""), true);
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      all("#results tr:not([hidden]) [data-row]")[0]?.focus();
    });
  };

  /**
   * A dropdown reports a change at each key that moves through it. That choice is sent only on Enter, or when the
   * reader moves on.
   * @param {HTMLElement} element
   */
  const filterOnServer = (element) => {
    const form = /** @type {HTMLFormElement} */ (element);
    form.addEventListener("formdata", ({ formData }) => {
      for (const [name, value] of Array.from(formData)) if (value === "") formData.delete(name);
    });
    for (const select of form.querySelectorAll("select")) {
      let byKey = false;
      let unsent = false;
      const send = () => {
        if (unsent) form.requestSubmit();
        unsent = false;
      };
      select.addEventListener("pointerdown", () => (byKey = false));
      select.addEventListener("keyup", () => (byKey = false));
      select.addEventListener("blur", send);
      select.addEventListener("keydown", (event) => {
        byKey = /^(Arrow|Page|Home|End|\S$)/.test(event.key) && !event.altKey;
        if (event.key !== "Enter" || !unsent) return;
        event.preventDefault();
        send();
      });
      select.addEventListener("change", () => {
        unsent = true;
        if (!byKey) send();
      });
    }
  };

  /** The way up leads to a list as the reader left it. A static file keeps its filters in its one address anyway. */
  const rememberFilters = () => {
    const up = /** @type {HTMLAnchorElement | undefined} */ (all("a[data-up]")[0]);
    try {
      if (up?.pathname !== location.pathname) sessionStorage.setItem(location.pathname, location.search);
      if (up) up.search = sessionStorage.getItem(up.pathname) ?? "";
    } catch {
      // Storage may be refused, and then the list is shown whole.
    }
  };

  addEventListener("DOMContentLoaded", () => {
    for (const form of all("form.filters")) (isStatic ? filterInPlace : filterOnServer)(form);
    if (isStatic) followAddress();
    else rememberFilters();
  });
  addEventListener("popstate", followAddress);
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    followAddress();
    if (!isStatic) rememberFilters();
  });
}
