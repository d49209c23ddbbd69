// Asks Playwright the questions on standard input, and prints its answers. The argument is the browser to use.
const { readFileSync } = require("node:fs");
const { chromium, expect } = require("@playwright/test");

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{url: string, frames: string[] | null, locator?: Locator, matcher?: Matcher, aria?: boolean, snapshot?: string}} Query */

/** @param {Pattern} pattern */
const valueOf = (pattern) => (pattern.regex ? new RegExp(pattern.text, pattern.flags) : pattern.text);

/**
 * @param {Page | import("@playwright/test").FrameLocator} root
 * @param {Locator} locator
 * @returns {import("@playwright/test").Locator}
 */
function build(root, { kind, value, name, exact, hasText, hasNotText, has, hasNot, visible, states = {}, nth, within }) {
  const roleStates = Object.fromEntries(Object.entries(states).map(([state, wanted]) => [state, JSON.parse(wanted)]));
  const scope = within ? build(root, within) : root;
  const text = valueOf(value);
  /** @type {Record<string, () => import("@playwright/test").Locator>} */
  const kinds = {
    role: () => scope.getByRole(/** @type {"button"} */ (text), { name: name && valueOf(name), exact, ...roleStates }),
    label: () => scope.getByLabel(text, { exact }),
    text: () => scope.getByText(text, { exact }),
    placeholder: () => scope.getByPlaceholder(text, { exact }),
    alt: () => scope.getByAltText(text, { exact }),
    title: () => scope.getByTitle(text, { exact }),
    testId: () => scope.getByTestId(text),
    css: () => scope.locator(`css=${text}`),
    xpath: () => scope.locator(`xpath=${text}`),
  };
  const found = kinds[kind]().filter({
    hasText: hasText && valueOf(hasText),
    hasNotText: hasNotText && valueOf(hasNotText),
    has: has && build(root, has),
    hasNot: hasNot && build(root, hasNot),
    visible,
  });
  return nth === undefined ? found : found.nth(nth);
}

/**
 * toMatchAriaSnapshot works only inside a test, so this makes the call that it would make.
 * @param {any} locator
 * @param {string} expectedValue
 * @param {boolean} isNot
 */
async function matchSnapshot(locator, expectedValue, isNot) {
  const { matches, errorMessage } = await locator._expect("to.match.aria", { expectedValue, isNot, timeout: 1 });
  if (errorMessage?.includes("strict mode violation")) return "ambiguous";
  return matches === isNot ? "fails" : "holds";
}

/**
 * @param {Page} page
 * @param {Query} query
 */
async function answer(page, { frames, locator, matcher, aria, snapshot }) {
  if (aria) return page.locator("body").ariaSnapshot();
  /** @type {Parameters<typeof build>[0]} */
  let root = page;
  for (const frame of frames ?? []) root = root.frameLocator(frame);
  const found = locator && build(root, locator);
  if (!matcher) {
    return found
      ?.evaluateAll((all) => all.map((element) => element.getAttribute("data-n")).join())
      .catch(() => "invalid");
  }
  if (snapshot) return matchSnapshot(found, snapshot, !!matcher.not);
  const values = (matcher.expected ?? []).map(valueOf);
  const expected = matcher.list ? [values] : matcher.name === "toHaveCount" ? values.map(Number) : values;
  /** @type {any} */
  const subject = expect(found ?? page);
  try {
    // The pages never change, and Playwright looks once whatever the timeout.
    await (matcher.not ? subject.not : subject)[matcher.name](
      ...(matcher.attribute ? [matcher.attribute] : []),
      ...(matcher.name === "toBeInViewport" ? [{ ratio: Number(values[0] ?? 0), timeout: 1 }] : [...expected, { timeout: 1 }]),
    );
    return "holds";
  } catch (error) {
    return String(error).includes("strict mode violation") ? "ambiguous" : "fails";
  }
}

async function main() {
  /** @type {Query[]} */
  const queries = JSON.parse(readFileSync(0, "utf8"));
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  const answers = [];
  for (const query of queries) {
    if (page.url() !== query.url) await page.goto(query.url);
    answers.push(await answer(page, query));
  }
  await browser.close();
  process.stdout.write(JSON.stringify(answers));
}

void main();
