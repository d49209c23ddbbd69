// What an element is for, as the text around it says: for fields with no label, and for values that a test checks.

/**
 * The text of a label that stands just before a field and is tied to nothing, as in many hand-written forms.
 * @param {Element} field
 */
function strayLabelOf(field) {
  /** @type {Element | null} */
  let part = field;
  for (let depth = 0; part && depth < 3; depth++, part = part.parentElement) {
    const before = part.previousElementSibling;
    if (before instanceof HTMLLabelElement) return before.control ? "" : ownText(before);
    if (before?.matches(FIELD_SELECTOR) || before?.querySelector(FIELD_SELECTOR)) break;
    if (before?.matches("[class$=label]")) return ownText(before);
  }
  return "";
}

/**
 * The heading of the column that a table's cell is in.
 * @param {HTMLTableCellElement} cell
 */
function columnHeading(cell) {
  const heading = cell.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return heading && heading !== cell && heading.localName === "th" ? ownText(heading) : "";
}

/**
 * The wording beside a node within its parent: the nearest before it, or else the nearest after it.
 * @param {Node} node
 */
function wordingBeside(node) {
  const skip = (/** @type {Element} */ part) => part.matches(`${CONTROL_SELECTOR}, form, table, ul, ol`) || !isVisible(part);
  for (const backwards of [true, false]) {
    /** @type {Node | null} */
    let sibling = node;
    for (let budget = 4; budget > 0 && (sibling = backwards ? sibling.previousSibling : sibling.nextSibling); budget--) {
      const pieces = textPieces(sibling, 3, { skip, backwards });
      const wording = pieces.find((piece) => /\p{L}{2}/u.test(piece));
      // A block with several texts has a value of its own, which its wording is about.
      if (wording && pieces.length > 1 && sibling instanceof Element && !styleOf(sibling).display.startsWith("inline")) break;
      if (wording) return abridge(wording, 60);
    }
  }
  return "";
}

/** @param {Element} element */
function hasTextBeside(element) {
  return !!element.parentNode && textPieces(element.parentNode, 1, { skip: (part) => part === element }).length > 0;
}

/**
 * The element's label, unless that repeats its text or spells it out, and so gives the value away.
 * @param {Element} element
 */
function labelApartFromText(element) {
  const [label] = labelTexts(element);
  return label && (isFormField(element) || !ownText(element) || !label.includes(ownText(element))) ? label : "";
}

/**
 * What says which value an element shows, as "Total" does. The element's own text plays no part.
 * @param {Element} element
 */
function captionOf(element) {
  const label = labelApartFromText(element);
  if (label || element.localName === "h1") return abridge(label, 60);
  /** @type {Element | null} */
  let part = element;
  for (let depth = 0; part && part !== document.body && depth < 3; depth++, part = parentOrHost(part)) {
    const caption = (part instanceof HTMLTableCellElement && columnHeading(part)) || wordingBeside(part);
    if (caption || part.parentElement?.matches("main, section, article, form, li, tr") || hasTextBeside(part)) return caption;
  }
  return "";
}
