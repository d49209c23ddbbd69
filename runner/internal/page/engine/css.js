// CSS selectors that pierce open shadow roots and know Playwright's pseudo-classes. The browser matches each
// compound selector; combinators are followed here, because the browser's stop at a shadow boundary.

/**
 * @typedef {object} Compound
 * @property {string} combinator what joins it to the compound before: " ", ">", "+" or "~"
 * @property {string} native the part that the browser understands
 * @property {((element: Element, scope: Scope) => boolean)[]} tests the rest
 * @property {boolean} [isScope] it stands for the element in which the search is made
 */

/** @typedef {Compound[]} Chain */

/**
 * @param {string} selector
 * @returns {(scope: Scope) => Element[]}
 */
function compileCss(selector) {
  try {
    const chains = parseChains(selector.replace(/("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\\.)|\/\*.*?\*\//gs, "$1"));
    return (scope) => selectChains(chains, scope);
  } catch (error) {
    const cause = error instanceof InvalidInput ? `: ${error.message}` : "";
    throw new InvalidInput(`${JSON.stringify(selector)} is not a valid CSS selector${cause}`);
  }
}

/**
 * Cuts a selector into characters, but keeps each escape, string and bracketed group in one piece.
 * @param {string} source
 */
function cssPieces(source) {
  const pieces = [];
  const open = [];
  for (const [token] of source.matchAll(/\\[\da-f]{1,6}\s?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|./gis)) {
    if (token === '"' || token === "'") throw new InvalidInput("a quote is not closed");
    if (open.length) pieces[pieces.length - 1] += token;
    else pieces.push(token);
    if (token === "(" || token === "[") open.push(token === "(" ? ")" : "]");
    else if ((token === ")" || token === "]") && open.pop() !== token)
      throw new InvalidInput(`${token} closes nothing`);
  }
  if (open.length) throw new InvalidInput(`${open.pop()} is missing`);
  return pieces;
}

/**
 * Splits at the commas that stand outside strings and brackets.
 * @param {string} source
 */
function cssArguments(source) {
  const parts = [""];
  for (const piece of cssPieces(source)) {
    if (piece === ",") parts.push("");
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

/** @param {string} source */
function parseChains(source) {
  return cssArguments(source).map(parseChain);
}

/**
 * @param {string} source
 * @returns {Chain}
 */
function parseChain(source) {
  /** @type {Chain} */
  const chain = [];
  /** @type {string[]} */
  let pieces = [];
  let combinator = " ";
  for (const piece of [...cssPieces(source), " "]) {
    if (!/^[ \t\r\n\f>+~]$/.test(piece)) {
      pieces.push(piece);
      continue;
    }
    if (pieces.length) {
      chain.push(parseCompound(pieces, combinator));
      pieces = [];
      combinator = " ";
    }
    if (!piece.trim()) continue;
    if (combinator !== " ")
      throw new InvalidInput("two combinators follow each other; to search in an element, use within");
    if (!chain.length) chain.push({ combinator, native: "*", tests: [], isScope: true });
    combinator = piece;
  }
  if (!chain.length || combinator !== " ") throw new InvalidInput("it ends too soon");
  return chain;
}

/**
 * @param {string[]} pieces
 * @param {string} combinator
 */
function parseCompound(pieces, combinator) {
  /** @type {Compound} */
  const compound = { combinator, native: "", tests: [] };
  for (let i = 0; i < pieces.length;) {
    let end = i + 1;
    if (pieces[i] === ":" && pieces[i - 1] !== ":") {
      while (/^[\w-]$/.test(pieces[end] ?? "")) end++;
      const name = pieces
        .slice(i + 1, end)
        .join("")
        .toLowerCase();
      const argument = pieces[end]?.startsWith("(") ? pieces[end++].slice(1, -1) : null;
      const test = argument === null ? (name === "visible" ? isVisible : null) : pseudoTest(name, argument);
      if (test) compound.tests.push(test);
      else if (name === "scope") compound.isScope = true;
      else compound.native += pieces.slice(i, end).join("");
    } else {
      compound.native += pieces[i];
    }
    i = end;
  }
  compound.native ||= "*";
  document.createDocumentFragment().querySelector(compound.native); // throws if it is malformed
  return compound;
}

/**
 * The test for a pseudo-class with an argument; null for one that is left to the browser.
 * @param {string} name
 * @param {string} argument
 * @returns {Compound["tests"][number] | null}
 */
function pseudoTest(name, argument) {
  switch (name) {
    case "is":
    case "where":
    case "not": {
      const chains = parseChains(argument);
      return (element, scope) =>
        chains.some((chain) => matchesChain(element, chain, chain.length - 1, scope)) !== (name === "not");
    }
    case "has": {
      const chains = parseChains(argument);
      return (element) => chains.some((chain) => selectChain(chain, element).length > 0);
    }
    case "nth-match": {
      const parts = cssArguments(argument);
      const position = Number(parts.pop());
      if (!Number.isInteger(position) || position < 1 || !parts.length)
        throw new InvalidInput(":nth-match() takes a selector and a number from 1");
      const chains = parts.map(parseChain);
      const nth = perLook((/** @type {Scope} */ scope) => selectChains(chains, scope)[position - 1] ?? null);
      return (element, scope) => nth(scope) === element;
    }
    case "has-text":
    case "text":
    case "text-is":
    case "text-matches":
      return textPseudoTest(
        name,
        cssArguments(argument).map((part) => part.trim()),
      );
    default:
      return null;
  }
}

/**
 * @param {string} name
 * @param {string[]} parts
 * @returns {(element: Element) => boolean}
 */
function textPseudoTest(name, parts) {
  if (
    parts.length > (name === "text-matches" ? 2 : 1) ||
    !parts.every((part) => /^["']/.test(part) && cssPieces(part).length === 1)
  ) {
    throw new InvalidInput(`:${name}() takes its text in quotes`);
  }
  const [text, flags] = parts.map((part) => unescapeCss(part.slice(1, -1)));
  const test = textTest({ text, flags, regex: name === "text-matches" }, name === "text-is");
  if (name === "has-text") return (element) => test(fullText(element)) && !isUnread(element);
  if (name !== "text-is") return (element) => isSmallestWithText(element, test);
  return (element) => {
    const runs = textRuns(element);
    return (runs.length ? runs.some(test) : test("")) && !isUnread(element);
  };
}

/** @param {string} text */
function unescapeCss(text) {
  return text.replace(/\\(?:([\da-f]{1,6})\s?|(.))/gis, (_, hex, character) =>
    hex ? String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff)) : character,
  );
}

/**
 * @param {Chain[]} chains
 * @param {Scope} scope
 * @returns {Element[]}
 */
function selectChains(chains, scope) {
  if (chains.length === 1) return selectChain(chains[0], scope);
  const found = new Set(chains.flatMap((chain) => selectChain(chain, scope)));
  /** @type {Element[]} */
  const ordered = [];
  const visit = (/** @type {Node} */ node) => {
    for (const child of childElements(node)) {
      if (found.has(child)) ordered.push(child);
      visit(child);
      if (child.shadowRoot) visit(child.shadowRoot);
    }
  };
  if (found.size < 2) return [...found];
  visit(document);
  return ordered;
}

/**
 * @param {Chain} chain
 * @param {Scope} scope
 */
function selectChain(chain, scope) {
  const last = chain.length - 1;
  const own = scopeElement(scope);
  const reachesSiblings = chain[0].isScope && last > 0 && "+~".includes(chain[1].combinator);
  const area = (reachesSiblings && own && parentOrHost(own)) || scope;
  const candidates = chain[last].isScope ? (own ? [own] : []) : selectDeep(area, chain[last].native);
  return candidates.filter((element) => matchesChain(element, chain, last, scope));
}

/**
 * @param {Scope} scope
 * @returns {Element | null}
 */
function scopeElement(scope) {
  return scope instanceof Element ? scope : scope.documentElement;
}

/**
 * Whether the element matches the chain up to `index`. Unlike in querySelector, no part may match outside the scope.
 * @param {Element} element
 * @param {Chain} chain
 * @param {number} index
 * @param {Scope} scope
 * @returns {boolean}
 */
function matchesChain(element, chain, index, scope) {
  const { combinator, native, tests, isScope } = chain[index];
  if (isScope ? element !== scopeElement(scope) : element === scope) return false;
  if (!element.matches(native) || !tests.every((test) => test(element, scope))) return false;
  if (index === 0) return true;
  const upwards = combinator === " " || combinator === ">";
  for (let other = element; other !== scope || chain[index].isScope;) {
    const next = upwards ? parentOrHost(other) : other.previousElementSibling;
    if (!next) return false;
    if (matchesChain(next, chain, index - 1, scope)) return true;
    if (combinator === ">" || combinator === "+") return false;
    other = next;
  }
  return false;
}
