// Each title begins with the verdict that the test must get. Short timeouts are only on steps that must fail.
// test.fail spares a new worker and browser after the failure. It makes a finding KNOWN_ISSUE, and hides no other cause.
import { once } from 'node:events';
import http from 'node:http';
import { expect, test as base, type Page } from '@playwright/test';

const brief = { timeout: 400 };

const test = base.extend<{ runOut: () => void; broken: void }>({
  // Lets the test's time run out in the step that follows, after that step has had most of it.
  runOut: [async ({ baseURL: _url }, use) => {
    const started = Date.now();
    await use(() => test.setTimeout(2 * (Date.now() - started) + 1500));
  }, { auto: true }],
  broken: async ({ page }, use) => {
    await page.goto(process.env.DEAD_URL!);
    await use();
  },
});

async function clickAndHang(page: Page) {
  await page.goto('/');
  await Promise.all([page.waitForRequest('**/never'), page.click('#slow')]);
}

test.fail('BLOCKED by a 403, then a failing step', async ({ page }) => {
  await page.goto('/status/403');
  await page.click('#apply', brief);
});

test.fail('BLOCKED by an interstitial', async ({ page }) => {
  await page.goto('/interstitial');
  await expect(page).toHaveTitle('Cart', brief);
});

test.fail('UNREACHABLE in a popup, while the first page is well', async ({ page }) => {
  await page.goto('/');
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.click('#popup')]);
  await popup.waitForLoadState();
  await expect(popup.getByTestId('total')).toBeVisible(brief);
});

test.fail('KNOWN_ISSUE in the first context, while a second shows a 503', async ({ page, browser }) => {
  await page.goto('/');
  await (await browser.newPage()).goto('/status/503');
  await expect(page.getByTestId('total')).toHaveText('$1.00', brief);
});

test.fail('UNREACHABLE although a finally closes the page', async ({ browser }) => {
  const page = await browser.newPage();
  try {
    await page.goto('/status/502');
    await page.click('#apply', brief);
  } finally {
    await page.close();
  }
});

test.fail('UNREACHABLE in a fixture', async ({ broken: _broken }) => {});

test('SECURE with a warning on an error page', async ({ page }) => {
  await page.goto('/status/503');
  await expect(page.locator('#banner')).toBeHidden();
});

test('SECURE after a caught error, under a fake clock', async ({ page }) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60 * 60 * 1000);
  await page.goto('/');
  await page.click('#cookies', brief).catch(() => {});
  await page.getByLabel('Coupon').fill('SAVE10');
});

test('BREACHED when the time runs out on a missing element', async ({ page, runOut }) => {
  await page.goto('/');
  runOut();
  await page.click('#gone');
});

test('TIMED_OUT when the time runs out on a pending request', async ({ page, runOut }) => {
  await clickAndHang(page);
  runOut();
  await page.click('#gone');
});

test('TIMED_OUT when the steps kept passing', async ({ page, runOut }) => {
  await page.goto('/');
  runOut();
  for (;;) await page.waitForTimeout(50);
});

test('TIMED_OUT on a frozen page', async ({ page, runOut }) => {
  await page.goto('/');
  await Promise.all([page.waitForEvent('console'), page.evaluate('void setTimeout(() => { console.log("stuck"); for (;;); })')]);
  runOut();
  await page.click('#apply');
});

test.fail('TIMED_OUT in expect.poll, beside a pending request', async ({ page }) => {
  await clickAndHang(page);
  await expect.poll(() => page.getByTestId('total').textContent(), brief).toBe('$90.00');
});

test.fail('KNOWN_ISSUE in toPass, on a settled page', async ({ page }) => {
  await page.goto('/');
  await expect(async () => expect(await page.title()).toBe('Paid')).toPass(brief);
});

test.fail('KNOWN_ISSUE by a soft assertion, although an outage follows', async ({ page }) => {
  await page.goto('/');
  await expect.soft(page.getByTestId('total')).toHaveText('$1.00', brief);
  await page.goto(process.env.DEAD_URL!);
});

test.fail('KNOWN_ISSUE by a disabled button in a frame', async ({ page }) => {
  await page.goto('/');
  await page.frameLocator('iframe').getByRole('button').click(brief);
});

test('BREACHED with passwords typed in three ways', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('PIN').fill(`${process.env.APP_PASSWORD}-filled`);
  await page.click('#apply');
  await page.getByLabel('PIN').clear();
  await page.keyboard.type(`${process.env.APP_PASSWORD}-typed`);
  await page.click('#apply');
  await (await page.$('#pin'))!.fill(`${process.env.APP_PASSWORD}-handle`);
  await test.info().attach('order/1', { body: `{"note": "${process.env.APP_PASSWORD}-typed"}`, contentType: 'application/json' });
  await test.info().attach('source', { path: __filename });
  await test.info().attach('dump', { body: Buffer.alloc(3 << 20) });
  await expect(page.getByLabel('PIN')).toHaveValue('', brief);
});

test('BREACHED in a flood of console lines', async ({ page }) => {
  await page.goto('/');
  await page.evaluate('for (let i = 0; i < 2500; i++) console.log(i)');
  expect(await page.title()).toBe('Paid');
});

test.fail('CRASHED when the renderer dies', async ({ page }) => {
  await page.goto('/');
  await Promise.all([page.waitForEvent('crash'), page.goto('chrome://crash').catch(() => {})]);
  await page.click('#apply');
});

test.fail('HARNESS_ERROR for an invalid selector in an assertion', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('button:::[')).toBeVisible(brief);
});

test.fail("KNOWN_ISSUE by the app's own ReferenceError, thrown again", async ({ page }) => {
  await page.goto('/');
  const [error] = await Promise.all([page.waitForEvent('pageerror'), page.evaluate('void setTimeout(() => undeclared)')]);
  throw error;
});

test.fail('BREACHED when a test that is marked to fail hangs', async ({ page, runOut }) => {
  await page.goto('/');
  runOut();
  await page.click('#gone');
});

test.fail('HARNESS_ERROR for a ReferenceError', () => new Function('return undeclared')());

test('HARNESS_ERROR when the worker dies', () => void process.kill(process.pid, 'SIGKILL'));

test.fail('KNOWN_ISSUE by a TypeError', async ({ request }) => (await (await request.get('/api')).json()).order.id);

test.fail('KNOWN_ISSUE by a reply that is no JSON', async ({ request }) => (await request.get('/')).json());

test.fail('KNOWN_ISSUE by an API that answers 403', async ({ request }) => expect(await request.get('/status/403')).toBeOK());

test.fail('UNREACHABLE for an API that refuses the connection', async ({ request }) => void await request.get(process.env.DEAD_URL!));

test.fail('UNREACHABLE for the first of two API calls', async ({ request }) => {
  await Promise.all([request.get('/status/503', { failOnStatusCode: true }), request.get('/never')]);
});

test.fail('KNOWN_ISSUE by bad JSON on a 403 page that it asked for, beside a 503 that a route relays', async ({ page }) => {
  const response = await page.goto('/status/403');
  expect(response!.status()).toBe(403);
  await page.route('**/503', async route => route.fulfill({ response: await route.fetch() }));
  await page.evaluate('fetch("503").then(reply => reply.text())');
  await page.locator('body').evaluate(body => JSON.parse('<' + body.textContent));
});

test.fail('TIMED_OUT for an API that never answers', async ({ request }) => void await request.get('/never', brief));

const viaNode = (path: string, init?: RequestInit) => fetch(process.env.APP_URL + path, init);

test.fail("UNREACHABLE for a 503 among calls of Node's fetch", async () => {
  const replies = await Promise.all([viaNode('/status/503'), viaNode('/api')]);
  expect(replies.every(reply => reply.ok)).toBe(true);
});

test.fail("BLOCKED by a 429 that Node's fetch cannot parse", async () => (await viaNode('/status/429')).json());

test.fail("TIMED_OUT when Node's fetch gets no answer, however long after the last action", async () => {
  await new Promise(resolve => setTimeout(resolve, 1100));
  await viaNode('/never', { signal: AbortSignal.timeout(1000) });
});

test.fail("KNOWN_ISSUE by a 500 from Node's fetch, after a 503", async () => {
  await viaNode('/status/503');
  expect((await viaNode('/status/500')).ok).toBe(true);
});

test.fail("KNOWN_ISSUE beside a 503 that a route relays with Node's fetch", async ({ page }) => {
  await page.goto('/');
  await page.route('**/503', async route => route.fulfill({ status: (await viaNode('/status/503')).status }));
  expect(await page.evaluate('fetch("503").then(reply => reply.ok)')).toBe(true);
});

// As axios and its like do it.
const viaHTTP = (url: string, timeout?: number) => new Promise<number>((resolve, reject) => {
  const request = http.get(url, { timeout }, reply => resolve(reply.resume().statusCode!)).on('error', reject);
  if (timeout) request.on('timeout', () => request.destroy(Object.assign(new Error('too slow'), { code: 'ECONNABORTED' })));
});

test.fail('UNREACHABLE for a 502 through the http module', async () => expect(await viaHTTP(process.env.APP_URL + '/status/502')).toBe(200));

test.fail('UNREACHABLE when the http module is refused', () => viaHTTP(process.env.DEAD_URL!));

test.fail('TIMED_OUT when a client of the http module gives up', () => viaHTTP(process.env.APP_URL + '/never', 1000));

test.fail("KNOWN_ISSUE when an app in the test's process makes a 500 of its supplier's 503", async () => {
  const app = http.createServer(async (_, reply) => reply.writeHead((await viaNode('/status/503')).ok ? 200 : 500).end()).unref();
  await once(app.listen(0, '127.0.0.1'), 'listening');
  expect(await viaHTTP(`http://127.0.0.1:${(app.address() as { port: number }).port}`)).toBe(200);
});

test('UNEXPECTED_PASS of a known issue', () => test.fail());

test.describe('with a retry', () => {
  test.describe.configure({ retries: 1 });

  test('BREACHED whatever a plain assertion receives', () => expect(test.info().retry + 7).toBe(90));

  test('BREACHED whatever data it generates', () => expect('post').toBe(`post ${Math.random()}`));

  test('BREACHED_FLAKY at two plain assertions', () => {
    expect(test.info().retry === 1).toBe(true);
    expect(test.info().retry === 0).toBe(true);
  });

  test('BREACHED although the retry skips', () => {
    test.skip(test.info().retry > 0);
    throw new Error('wrong total');
  });
});

test.describe.serial('a shared page', () => {
  let page: Page;
  test.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
  });

  test('SECURE before its neighbour fails', async () => void await page.goto('/status/503'));
  test('UNREACHABLE on the page that its neighbour left', () => expect(page.getByTestId('total')).toBeVisible(brief));
  test('INTERRUPTED after its neighbour failed', () => {});
});

test.describe('a failing beforeAll', () => {
  test.describe.configure({ mode: 'default' });
  let order: { id: string };
  test.beforeAll(async ({ request }) => {
    order = await (await request.get(process.env.DEAD_URL!)).json();
  });
  test.afterAll(() => void order.id);

  test('UNREACHABLE in beforeAll, whatever afterAll throws', () => {});
  test('INTERRUPTED after beforeAll failed', () => {});
});

test.describe('a failing afterAll', () => {
  test.afterAll(() => expect(['left over']).toEqual([]));
  test('BREACHED in afterAll', () => {});
});
