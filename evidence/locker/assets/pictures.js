// The slider between a baseline and a screenshot.
{
  addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.parentElement?.matches(".wipe"))
      target.parentElement.style.setProperty("--at", `${target.value}%`);
  });

  /**
   * Shrinks pictures of different widths by the same factor, so that they stay lined up.
   * @param {Event} event
   */
  const lineUp = ({ target }) => {
    const wipe = target instanceof HTMLImageElement && target.closest(".wipe");
    if (!(wipe instanceof HTMLElement)) return;
    const pictures = [...wipe.querySelectorAll("img")];
    const widest = Math.max(...pictures.map((picture) => picture.naturalWidth));
    for (const picture of pictures) picture.style.maxWidth = `${(100 * (picture.naturalWidth || widest)) / widest}%`;
  };
  document.addEventListener("load", lineUp, true);
}
