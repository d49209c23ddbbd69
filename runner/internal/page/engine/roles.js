// ARIA roles, after WAI-ARIA 1.2 and the HTML Accessibility API Mappings.

const isAriaRole = oneOf(`alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure
  form generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu
  menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar
  radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong
  subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`);

const isGlobalAria = oneOf(`aria-atomic aria-busy aria-controls aria-current aria-describedby aria-details
  aria-dropeffect aria-flowto aria-grabbed aria-hidden aria-keyshortcuts aria-label aria-labelledby aria-live aria-owns
  aria-relevant aria-roledescription`);

const forbidsAriaLabel = oneOf(`caption code deletion emphasis generic insertion paragraph presentation strong
  subscript superscript`);

/** The tags that have each role, whatever their attributes and place. */
const FIXED_ROLES = `article:article blockquote:blockquote button:button caption:caption code:code complementary:aside
  definition:dd deletion:del dialog:dialog document:html emphasis:em figure:figure group:details,fieldset,optgroup
  heading:h1,h2,h3,h4,h5,h6 img:svg insertion:ins list:menu,ol,ul listbox:datalist listitem:li main:main mark:mark
  math:math meter:meter navigation:nav option:option paragraph:p progressbar:progress row:tr
  rowgroup:tbody,tfoot,thead search:search separator:hr status:output strong:strong subscript:sub superscript:sup
  table:table term:dfn,dt textbox:textarea time:time`;

/** The tags to which `nativeRole` may give each role. */
const VARYING_ROLES = `banner:header button:input cell:td checkbox:input columnheader:th combobox:input,select
  contentinfo:footer form:form gridcell:td img:img link:a,area listbox:select none:* presentation:* radio:input
  region:section rowheader:th searchbox:input slider:input spinbutton:input textbox:input`;

/**
 * A selector for all elements that could have the role, which spares a lookup most of the page.
 * @param {string} role
 */
function roleCandidates(role) {
  const entries = `${FIXED_ROLES} ${VARYING_ROLES}`.split(/\s+/).filter((entry) => entry.startsWith(role + ":"));
  return ["[role]", ...entries.map((entry) => entry.slice(role.length + 1))].join();
}

/** @type {Map<string, string> | undefined} */
let fixedRoles;

/** @param {string} tag */
function fixedRole(tag) {
  fixedRoles ??= new Map(
    FIXED_ROLES.split(/\s+/).flatMap((entry) => {
      const [role, tags] = entry.split(":");
      return tags.split(",").map((name) => /** @type {[string, string]} */ ([name, role]));
    }),
  );
  return fixedRoles.get(tag) ?? "";
}

/** Inside these, a header or footer belongs to the section and not to the page. */
const SECTIONS = `:is(article, aside, main, nav, section):not([role]), [role=article], [role=complementary],
  [role=main], [role=navigation], [role=region]`;

/**
 * The element's role, or "" if it has none.
 * @type {(element: Element) => string}
 */
const ariaRole = perLook((element) => {
  const declared = declaredRole(element);
  if (declared && !isPresentational(declared)) return declared;
  const native = nativeRole(element);
  if (declared) return resistsPresentation(element, native) ? native : declared;
  return native && (inheritedPresentation(element) || native);
});

/** @param {string} role */
function isNamelessRole(role) {
  return forbidsAriaLabel(role) || ["definition", "mark", "term", "time"].includes(role);
}

/** @param {string} role */
function isPresentational(role) {
  return role === "none" || role === "presentation";
}

/** @param {Element} element */
function declaredRole(element) {
  return (
    element
      .getAttribute("role")
      ?.split(" ")
      .map((word) => word.trim())
      .find(isAriaRole) ?? ""
  );
}

/**
 * An element that can be focused, or has ARIA attributes, keeps its role in spite of role="presentation".
 * @param {Element} element
 * @param {string} role
 */
function resistsPresentation(element, role) {
  const counts = (/** @type {string} */ name) =>
    isGlobalAria(name) && !(name.startsWith("aria-label") && forbidsAriaLabel(role));
  if (element.getAttributeNames().some(counts)) return true;
  if (isNativelyDisabled(element)) return false;
  const tabIndex = element.getAttribute("tabindex");
  if (tabIndex !== null && !Number.isNaN(Number(tabIndex))) return true;
  return element.matches("button, details, select, textarea, a[href], area[href], input:not([hidden])");
}

/**
 * The items of a presentational list and the parts of a presentational table are presentational too.
 * @param {Element} element
 * @returns {string} the word that the owner uses, or ""
 */
function inheritedPresentation(element) {
  const owners = requiredOwners(element.localName);
  const parent = owners && parentOrHost(element);
  if (!parent || !owners.includes(parent.localName)) return "";
  const role = declaredRole(parent);
  return isPresentational(role) && !resistsPresentation(parent, role) ? role : inheritedPresentation(parent);
}

/** @param {string} tag */
function requiredOwners(tag) {
  switch (tag) {
    case "li":
      return ["ul", "ol"];
    case "dd":
    case "dt":
      return ["dl", "div"];
    case "div":
      return ["dl"];
    case "td":
    case "th":
      return ["tr"];
    case "tr":
      return ["table", "thead", "tbody", "tfoot"];
    case "thead":
    case "tbody":
    case "tfoot":
      return ["table"];
    default:
      return null;
  }
}

/**
 * @param {Element} element
 * @returns {string}
 */
function nativeRole(element) {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    case "header":
      return closestDeep(element, SECTIONS) ? "" : "banner";
    case "footer":
      return closestDeep(element, SECTIONS) ? "" : "contentinfo";
    case "form":
      return element.matches("[aria-label], [aria-labelledby]") ? "form" : "";
    case "section":
      return element.matches("[aria-label], [aria-labelledby]") ? "region" : "";
    case "img":
      return isDecoration(element) ? "presentation" : "img";
    case "input":
      return inputRole(/** @type {HTMLInputElement} */ (element));
    case "select":
      return element.hasAttribute("multiple") || /** @type {HTMLSelectElement} */ (element).size > 1
        ? "listbox"
        : "combobox";
    case "td":
      return cellRole(element);
    case "th":
      return headerCellRole(element);
    default:
      return fixedRole(tag);
  }
}

/** @param {Element} image */
function isDecoration(image) {
  return image.getAttribute("alt") === "" && !image.getAttribute("title") && !resistsPresentation(image, "img");
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  switch (input.type) {
    case "hidden":
      return "";
    case "button":
    case "file":
    case "image":
    case "reset":
    case "submit":
      return "button";
    case "checkbox":
    case "radio":
      return input.type;
    case "number":
      return "spinbutton";
    case "range":
      return "slider";
    case "search":
      return input.hasAttribute("list") ? "combobox" : "searchbox";
    case "email":
    case "tel":
    case "text":
    case "url":
      return input.list ? "combobox" : "textbox";
    default:
      return "textbox";
  }
}

/** @param {Element} cell */
function cellRole(cell) {
  const table = closestDeep(cell, "table");
  return table && ["grid", "treegrid"].includes(declaredRole(table)) ? "gridcell" : "cell";
}

/**
 * Without a scope, a header heads its row if data stands beside it, and otherwise its column.
 * @param {Element} cell
 */
function headerCellRole(cell) {
  const scope = cell.getAttribute("scope");
  if (scope === "col" || scope === "colgroup") return "columnheader";
  if (scope === "row" || scope === "rowgroup") return "rowheader";
  const beside = [cell.previousElementSibling, cell.nextElementSibling].filter((other) => other !== null);
  if (!beside.length) return cell.closest("table")?.rows.length === 1 ? "" : "columnheader";
  const isData = (/** @type {Element} */ other) =>
    other.localName === "td" && (!!other.textContent?.trim() || other.childElementCount > 0);
  return beside.some(isData) ? "rowheader" : "columnheader";
}

const isNeverExposed = oneOf("script style noscript template");

/**
 * Whether assistive technology is kept from the element.
 * @param {Element} element
 * @returns {boolean}
 */
function isAriaHidden(element) {
  const tag = element.localName;
  if (isNeverExposed(tag)) return true;
  if (tag === "slot" || (tag === "option" && element.closest("select"))) return isInHiddenTree(element);
  if (styleOf(element).display === "contents") return !showsContent(element, (child) => !isAriaHidden(child));
  return !isRendered(element) || isInHiddenTree(element);
}

/** @type {(element: Element) => boolean} */
const isInHiddenTree = perLook((element) => {
  if (element.getAttribute("aria-hidden")?.toLowerCase() === "true") return true;
  if (element.parentElement?.shadowRoot && !element.assignedSlot) return true;
  if (styleOf(element).display === "none") return true;
  const parent = parentOrHost(element);
  return !!parent && isInHiddenTree(parent);
});
