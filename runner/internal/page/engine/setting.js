// Among what an element stands: its landmark, headings, row and neighbouring text, and the screen as a whole.

const DIALOG_SELECTOR = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal";
const HEADING_SELECTOR = "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption";
/** What CSS frameworks put at the top of a panel, often with no heading element in it. */
const PANEL_TITLE_SELECTOR = ".card-header, .card-title, .panel-heading, .panel-title, .box-header, .modal-title";
const FIELD_SELECTOR = "select, textarea, input:not([type=hidden i], [type=button i], [type=submit i], [type=reset i], [type=image i])";

/**
 * The outermost part of the page that holds the element. A header or footer inside the content is content.
 * @type {(element: Element) => string}
 */
const landmarkOf = perLook((element) => {
  const parent = parentOrHost(element);
  if (!parent || element === document.body) return "";
  if (element.matches(DIALOG_SELECTOR)) return "dialog";
  const outer = landmarkOf(parent);
  if (outer && outer !== "main") return outer;
  if (element.matches("nav, [role=navigation]")) return "nav";
  if (element.matches("aside, [role=complementary]")) return "aside";
  const frames = (/** @type {string} */ selector) => !outer && element.matches(selector) && !parent.closest("article, section, form, li");
  if (frames("footer, [role=contentinfo], #footer, .footer, .site-footer, .page-footer")) return "footer";
  if (frames("header, [role=banner], #header, .site-header")) return "header";
  return element.matches("main, [role=main]") ? "main" : outer;
});

/**
 * The heading that an element is, or that it merely wraps.
 * @type {(element: Element) => Element | null}
 */
const headingIn = perLook((element) => {
  if (element.matches(HEADING_SELECTOR)) return element;
  if (!element.matches("div, header, hgroup, summary") || element.childElementCount > 5) return null;
  const heading = childElements(element).map(headingIn).find(Boolean);
  if (element.matches(PANEL_TITLE_SELECTOR)) return heading ?? element;
  // More than a subtitle beside the heading, or a field, makes it a section of its own.
  const wraps = heading && textPieces(element, 3, { skip: (part) => part === heading || part.matches("a, button") }).length < 3;
  return wraps && !element.querySelector(FIELD_SELECTOR) ? heading : null;
});

/**
 * A heading's own words, without a menu, a badge or a subtitle that it holds.
 * @type {(heading: Element) => string}
 */
const headingText = perLook((heading) => {
  const extra = "button, [role=button], [role=menu], [aria-haspopup], ul, ol, details, small, .badge, .label, [class*=dropdown], [hidden]";
  return abridge(textPieces(heading, 8, { skip: (part) => part !== heading && part.matches(extra) }).join(" "), 200) || (textPieces(heading, 1)[0] ?? "");
});

/**
 * The name of a dialog, a form or a region. One that is labelled by all of its own content goes by its first text.
 * @param {Element} region
 */
function regionName(region) {
  const isOwnLabel = referencedBy(region, "aria-labelledby").some((label) => label.contains(region));
  return isOwnLabel ? textPieces(region, 1)[0] : labelTexts(region)[0];
}

/** The links to a list's other pages belong to that list, though they are often marked as navigation. */
const PAGER_SELECTOR = "[aria-label*=pagina i], [class*=pagina], [class*=pager], [class*=paging], :has(> .pagination)";

/**
 * The visible headings, legends and names of regions under which the element stands, nearest first.
 * @type {(element: Element) => {text: string, level: number}[]}
 */
const headingsAbove = perLook((element) => {
  const parent = parentOrHost(element);
  if (!parent || element === document.body) return [];
  const label = element.matches(`${DIALOG_SELECTOR}, form, section, [role=region], [role=group], [role=radiogroup], [role=tabpanel]`) && regionName(element);
  const found = label ? [{ text: abridge(label, 200), level: 7 }] : [];
  const beginsLandmark = landmarkOf(element) !== landmarkOf(parent) && landmarkOf(element) !== "main";
  if ((beginsLandmark && !element.matches(PAGER_SELECTOR)) || element.matches(DIALOG_SELECTOR)) return found;
  let [level, budget] = [8, element.matches("li, tr") ? 0 : 200];
  for (let other = element.previousElementSibling; other && budget-- > 0; other = other.previousElementSibling) {
    const sameSort = other.localName === element.localName && other.getAttribute("class") && other.getAttribute("class") === element.getAttribute("class");
    const heading = !sameSort && landmarkOf(other) === landmarkOf(parent) && headingIn(other);
    const rank = heading ? Number(heading.getAttribute("aria-level") ?? heading.localName[1]) || 7 : level;
    if (heading && rank < level && isVisible(heading) && headingText(heading)) found.push({ text: headingText(heading), level: (level = rank) });
  }
  return [...found, ...headingsAbove(parent).filter((heading) => heading.level < level || heading.level === 7)];
});

const ROW_FURNITURE = "button, [role=button], [role=tab], [role=menu], .dropdown-menu, a:not([href]), ul, ol, table, pre";
const ROW_CLASS = /(^|[-_\s])(item|card|entry|tile|product)(\s|$)|[a-z][-_]row(\s|$)/;
/** Controls that mostly act on the thing beside them, even where it is the only one of its list. */
const ROW_ACTION = /^(delete|remove|edit|view|open|details|select|buy|add to \w+|approve|reject|download|[×✕x]|)$/;

/**
 * Whether a sibling of the box holds a control like this one, which makes the box one of a list.
 * @param {Element} box
 * @param {Element} element
 */
function repeatsControl(box, element) {
  const isTwin = (/** @type {Element} */ twin) => roughName(twin) === roughName(element) && (roughName(twin) || iconOf(twin) === iconOf(element));
  return [box.previousElementSibling, box.nextElementSibling].some(
    (other) =>
      other?.localName === box.localName &&
      Array.prototype.slice.call(other.getElementsByTagName(element.localName), 0, 12).some(isTwin),
  );
}

/**
 * Whether a box that is styled as a card is a part of the page, and not a record: it holds a form, a table or a list.
 * @param {Element} box
 */
function isPanel(box) {
  return box.matches("form, fieldset, section") || !!box.querySelector("h1, table, canvas, fieldset, textarea, input[type=password i]") || box.querySelectorAll(FIELD_SELECTOR).length > 2;
}

/**
 * Whether a box could be the only row of a list: it is no screen, form or toolbar.
 * @param {Element} box
 */
function couldBeRow(box) {
  return !box.querySelector("h1, h2, textarea, input:not([type=checkbox], [type=hidden])") && !box.querySelectorAll(CONTROL_SELECTOR)[5];
}

/**
 * The list item, table row or card that the element belongs to, with the texts that tell it from the others.
 * @param {Element} element
 * @param {boolean} [expectRow] the target had one. The nearest box with text will then do, since a list of one shows no
 *   pattern, and more cells are read, since there may be new ones
 */
function rowOf(element, expectRow) {
  /** @type {Element[]} */
  const own = [element, ...nativeLabels(element)];
  // A row's actions and the lists within it do not say which row it is. A button with several texts is its content.
  const skip = (/** @type {Element} */ part) =>
    own.includes(part) ||
    (!part.contains(element) && part.matches(ROW_FURNITURE) && (!part.matches("button, [role=button]") || textPieces(part, 2).length < 2));
  const inContent = !["nav", "header", "footer"].includes(landmarkOf(element));
  const isRowAction = ROW_ACTION.test(roughName(element)) && inContent && (!isFormField(element) || element.type === "checkbox");
  let nearest;
  let box = parentOrHost(element);
  for (let depth = 0; box && depth < 8 && !box.matches(`body, main, ul, ol, table, ${DIALOG_SELECTOR}`); depth++, box = parentOrHost(box)) {
    if (box.matches("thead > tr")) break;
    const marked = box.matches("li, tr, [role=row], [role=listitem], article + article") || (ROW_CLASS.test(box.getAttribute("class") ?? "") && !isPanel(box));
    const repeats = !box.matches("fieldset, section, footer, header") && repeatsControl(box, element);
    // Panels that repeat a control are told apart by their headings, if they have any.
    const isRow = (marked && inContent) || (repeats && !(isPanel(box) && box.querySelector(`${HEADING_SELECTOR}, ${PANEL_TITLE_SELECTOR}`)));
    if (!isRow && (nearest || depth > 2 || !(expectRow || (isRowAction && couldBeRow(box))))) continue;
    const cells = textPieces(box, expectRow ? 12 : marked ? 6 : 4, { skip }).filter((cell) => /[\p{L}\p{N}]/u.test(cell));
    if (cells.length && isRow) return { element: box, cells };
    if (cells.length) nearest = { element: box, cells };
    // A list of a row's actions is no list of rows.
    if (isRow && box.parentElement?.matches("ul, ol")) own.push((box = box.parentElement));
  }
  return nearest;
}

/**
 * The texts of a row that the rows around it show too. Those cannot say which row it is.
 * @param {{element: Element, cells: string[]}} row
 */
function cellsOfOtherRows({ element, cells }) {
  /** @type {Element[]} */
  const rows = [];
  for (const side of /** @type {const} */ (["previousElementSibling", "nextElementSibling"])) {
    for (let other = element[side], budget = 50; other && budget > 0; other = other[side], budget--) rows.push(other);
  }
  return cells.filter((cell) => rows.some((other) => roughText(other).includes(cell) && textPieces(other, 16).includes(cell)));
}

const roughText = perLook((/** @type {Element} */ element) => squeeze((element.textContent ?? "").slice(0, 2000)));

/** @param {Element} row */
function rowCount(row) {
  const last = row.parentNode?.lastElementChild ?? row;
  return last.localName === row.localName ? siblingNumber(last) : (row.parentNode?.childElementCount ?? 1);
}

/**
 * Up to two runs of text on each side of the element.
 * @param {Element} element
 */
function nearText(element) {
  /** @param {boolean} backwards */
  const side = (backwards) => {
    const pieces = [];
    /** @type {Node | null} */
    let node = element;
    for (let budget = 16; node && node !== document.body && pieces.length < 2 && budget > 0; ) {
      /** @type {Node | null} */
      const sibling = backwards ? node.previousSibling : node.nextSibling;
      if (sibling) pieces.push(...textPieces(sibling, 2, { backwards }));
      // Frameworks leave many comments, spaces and wrappers.
      budget -= sibling instanceof Element ? 1 : 0.2;
      node = sibling ?? node.parentNode;
    }
    return pieces.slice(0, 2).map((piece) => abridge(piece, 20));
  };
  return [...side(true).reverse(), ...side(false)].join(" ");
}

/**
 * It mirrors healing.Screen.
 * @param {Element[]} headings
 * @param {Element[]} fields
 */
function screenOf(headings, fields) {
  const route = /^#!?\/[^?]*/.exec(location.hash)?.[0] ?? "";
  return {
    path: /^(https?|file):$/.test(location.protocol) ? decodeUrl(location.pathname.replace(/;.*/, "") + route) : location.protocol,
    title: abridge(document.title, 200),
    width: innerWidth,
    headings: headings.map(headingText).filter(Boolean),
    fields: [...new Set(fields.flatMap((field) => [roughName(field), field.getAttribute("name") ?? "", field.getAttribute("id") ?? ""]))].filter(Boolean),
  };
}
