// Makes a headless page's window as large as its emulated screen. The real one is kept small, which is cheaper to draw.
for (const [name, side] of /** @type {const} */ ([["outerWidth", "width"], ["outerHeight", "height"]])) {
  Object.defineProperty(window, name, { get: () => screen[side] });
}
