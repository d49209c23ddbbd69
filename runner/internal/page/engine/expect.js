// Assertions, and reading a value for later steps.

const MASKED = "***";

/** The longest text that a failure reports. */
const RECEIVED_LENGTH = 2000;

/**
 * What a matcher saw and whether that is what it asks for, before `not`; or why it cannot tell.
 * @typedef {{holds: boolean, received: string, matches?: string[]} | Answer} Reading
 */

/**
 * @param {Matcher[]} matchers
 * @returns {(elements: Element[]) => Answer}
 */
function compileMatchers(matchers) {
  const readers = matchers.map(compileMatcher);
  return (elements) => {
    for (const [index, read] of readers.entries()) {
      const reading = read(elements);
      if (!("holds" in reading)) return { ...reading, matcher: index };
      if (reading.holds !== !!matchers[index].not) continue;
      if (!elements.length && matchers[index].name.startsWith("toBe")) return { kind: "missing", matcher: index };
      const { received } = reading;
      return {
        kind: "mismatch",
        matcher: index,
        matches: reading.matches,
        received: received.length > RECEIVED_LENGTH ? abridge(received, RECEIVED_LENGTH) : received,
      };
    }
    return {};
  };
}

/**
 * @param {Matcher} matcher
 * @returns {(elements: Element[]) => Reading}
 */
function compileMatcher(matcher) {
  const { name, expected = [] } = matcher;
  if (matcher.list) return compileList(expected, name === "toContainText");
  if (matcher.outline) return compileAriaMatcher(matcher.outline, !!matcher.ofPage);
  switch (name) {
    case "toHaveURL": {
      const test = valueTest(expected[0], normalUrl);
      return () => ({ holds: test(location.href), received: location.href });
    }
    case "toHaveTitle": {
      const test = valueTest(expected[0], squeeze);
      return () => ({ holds: test(document.title), received: document.title });
    }
    case "toHaveCount": {
      const isRange = expected.length === 2; // either end may be left open
      if (!expected.length || !expected.every(({ text }) => /^\d+$/.test(text) || (isRange && !text)))
        throw new InvalidInput("toHaveCount takes a whole number");
      const [least, most] = [Number(expected[0].text), Number(expected.at(-1)?.text || Infinity)];
      return ({ length }) => ({ holds: length >= least && length <= most, received: String(length) });
    }
    case "toBeInViewport":
      return compileViewportMatcher(Number(expected[0]?.text ?? 0));
    case "toBeVisible":
    case "toBeHidden":
      return (elements) => {
        const visible = elements.length === 1 && isVisible(elements[0]);
        const reading = { holds: visible === (name === "toBeVisible"), received: visible ? "visible" : "hidden" };
        return (elements.length > 1 && notJustOne(elements)) || reading;
      };
    default: {
      const read = compileElementMatcher(matcher);
      return (elements) => notJustOne(elements) ?? read(elements[0]);
    }
  }
}

/**
 * The matchers that need exactly one element, with or without `not`.
 * @param {Matcher} matcher
 * @returns {(element: Element) => Reading}
 */
function compileElementMatcher({ name, expected = [], attribute = "" }) {
  switch (name) {
    case "toBeEnabled":
    case "toBeDisabled":
      return (element) => {
        const disabled = isDisabled(controlOf(element));
        return { holds: disabled === (name === "toBeDisabled"), received: disabled ? "disabled" : "enabled" };
      };
    case "toBeChecked":
      return (element) => {
        const holds = isChecked(controlOf(element));
        return holds === null
          ? unfit(element, "is not a checkbox or a radio button")
          : { holds, received: holds ? "checked" : "unchecked" };
      };
    case "toBeEditable":
      return (element) => {
        const control = controlOf(element);
        const readOnly = isReadOnly(control);
        if (readOnly === null) return unfit(element, "is not a field");
        const received = isDisabled(control) ? "disabled" : readOnly ? "read-only" : "editable";
        return { holds: received === "editable", received };
      };
    case "toBeFocused":
      return (element) => {
        const holds = /** @type {Document | ShadowRoot} */ (element.getRootNode()).activeElement === element;
        return { holds, received: holds ? "focused" : "not focused" };
      };
    case "toHaveText":
    case "toContainText": {
      const test = valueTest(expected[0], squeeze, name === "toContainText");
      return (element) => ({
        holds: test(fullText(element)),
        get received() {
          return shownText(element);
        },
      });
    }
    case "toHaveValue": {
      const test = valueTest(expected[0]);
      return (element) => {
        const field = controlOf(element);
        if (!isFormField(field)) return unfit(element, "is not an input, textarea or select element");
        return { holds: test(field.value), received: field.value && isSecret(field) ? MASKED : field.value };
      };
    }
    case "toHaveAttribute": {
      const test = expected.length ? valueTest(expected[0]) : () => true;
      return (element) => {
        const value = element.getAttribute(attribute);
        if (value === null) return { holds: false, received: "no such attribute" };
        return { holds: test(value), received: value && isSecretAttribute(element, attribute) ? MASKED : value };
      };
    }
    case "toHaveCSS":
      return compileCssMatcher(attribute, expected[0]);
    case "toContainClass": {
      const wanted = expected.flatMap(({ text }) => text.split(/\s+/)).filter(Boolean);
      if (!wanted.length || expected.some(({ regex }) => regex))
        throw new InvalidInput("toContainClass takes class names");
      return ({ classList }) => ({
        holds: wanted.every((word) => classList.contains(word)),
        received: classList.value,
      });
    }
    default:
      throw new InvalidInput(`${JSON.stringify(name)} is not a matcher`);
  }
}

/**
 * toHaveText wants one element for each entry; toContainText wants them in order, with any others between.
 * @param {Pattern[]} expected
 * @param {boolean} contained
 * @returns {(elements: Element[]) => Reading}
 */
function compileList(expected, contained) {
  const tests = expected.map((pattern) => valueTest(pattern, squeeze, contained));
  return (elements) => {
    let met = 0;
    for (const element of elements) if (tests[met]?.(fullText(element))) met++;
    const holds = met === tests.length && (contained || elements.length === met);
    return {
      holds,
      get received() {
        return JSON.stringify(elements.map(shownText));
      },
    };
  };
}

/**
 * How an assertion compares text. Unlike in a locator, letter case counts.
 * @param {Pattern | undefined} pattern
 * @param {(text: string) => string} [tidy]
 * @param {boolean} [contained]
 * @returns {(text: string) => boolean}
 */
function valueTest(pattern, tidy = (text) => text, contained = false) {
  if (!pattern) throw new InvalidInput("the matcher has no expected value");
  if (pattern.regex) return regexTest(pattern);
  const wanted = tidy(pattern.text);
  return (text) => (contained ? tidy(text).includes(wanted) : tidy(text) === wanted);
}

/** @param {string} url */
function normalUrl(url) {
  try {
    return new URL(url).href;
  } catch {
    return url;
  }
}

/** @param {Element} element */
function shownText(element) {
  const text = squeeze(fullText(element));
  return text && holdsSecret(element) ? MASKED : text;
}

/**
 * Frameworks mirror a field's value in attributes such as `value` and `ng-reflect-model`.
 * @param {Element} element
 * @param {string} attribute
 */
function isSecretAttribute(element, attribute) {
  if (!isSecret(element)) return false;
  const typed = isFormField(element) ? element.value : fullText(element);
  return attribute.toLowerCase() === "value" || (!!typed && !!element.getAttribute(attribute)?.includes(typed));
}

/** Waits until all matchers hold at once. */
methods.expect = (/** @type {Question} */ question) => {
  /** @type {((elements: Element[]) => Answer) | undefined} */
  let check;
  const { matchers = [] } = question;
  const mustMeasure = matchers.some(({ name }) => name === "toBeInViewport");
  return waitFor(question, ({ find }) => {
    /** @param {Element[]} elements */
    const judge = (elements) => {
      const answer = (check ??= compileMatchers(matchers))(elements);
      return answer.kind || question.verb !== "tell" ? answer : methods.tell({ elements, matchers });
    };
    const elements = find();
    return mustMeasure && elements.length === 1 ? measureInViewport(elements[0]).then(() => judge(find())) : judge(elements);
  });
};

/**
 * What matchers see, whether or not they hold.
 * @param {{elements: Element[], matchers: Matcher[]}} question
 */
methods.tell = ({ elements, matchers }) => {
  const seen = matchers.map((matcher) => {
    if (!elements.length && matcher.name.startsWith("toBe")) return "no such element";
    const reading = compileMatcher(matcher)(elements);
    return "holds" in reading ? abridge(reading.received, RECEIVED_LENGTH) || "nothing" : "";
  });
  return { value: [...new Set(seen)].filter(Boolean).join("; ") };
};

/** Waits for the element, and gives what `verb` names. */
methods.read = (/** @type {Question} */ question) =>
  waitFor(question, ({ find }) => {
    const { verb, attribute = "" } = question;
    if (verb === "url") return { value: location.href };
    if (verb === "title") return { value: document.title };
    const elements = find();
    const problem = notJustOne(elements);
    if (problem) return problem;
    const [element] = elements;
    if (verb === "text") return { value: squeeze(fullText(element)), password: holdsSecret(element) };
    if (verb === "attribute") {
      const value = element.getAttribute(attribute);
      if (value === null) return { kind: "unfit", received: `${preview(element)} has no attribute ${attribute}` };
      return { value, password: isSecretAttribute(element, attribute) };
    }
    const field = controlOf(element);
    if (!isFormField(field)) return unfit(element, "is not an input, textarea or select element");
    return { value: field.value, password: isSecret(field) };
  });
