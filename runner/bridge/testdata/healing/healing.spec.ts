// These pass on the first design of the page. Each title begins with the verdict that it must get on the second,
// where the button has another id.
import { expect, test } from '@playwright/test';
import { Cart } from './cart';

const redesigned = Boolean(process.env.APP_REDESIGNED);
const briefOnceDead = { timeout: redesigned ? 500 : 60_000 };

test.beforeEach(({ page }) => page.goto(redesigned ? '/?id=redeem' : '/'));

test('AUTO_RECOVER in a page object, with no timeout', async ({ page }) => {
  const cart = new Cart(page);
  page.locator('#apply'); // as another page object might
  await cart.apply.click();
  await expect(page.getByTestId('total')).toHaveText('$90.00');
  expect(await page.content()).not.toContain('retrial');
});

test('AUTO_RECOVER in a frame, after a timeout', async ({ page }) => {
  await page.setContent(`<iframe src="${page.url()}" width="900" height="500"></iframe>`);
  const frame = page.frameLocator('body > iframe');
  await frame.getByTestId('total').waitFor();
  await frame.locator('#apply').click({ timeout: redesigned ? 6000 : 60_000 });
  await expect(frame.getByTestId('total')).toHaveText('$90.00');
});

test('SECURE when a probe finds nothing', async ({ page }) => {
  let clicked = true;
  try {
    await page.click('#apply', briefOnceDead);
  } catch {
    clicked = false;
  }
  expect(clicked).toBe(!redesigned);
});

test('BREACHED by an assertion on the old id', async ({ page }) => {
  await expect(page.locator('#apply')).toBeVisible(briefOnceDead);
});

test('AUTO_RECOVER for a value, and for the reads that follow', async ({ page }) => {
  await page.setContent(`<p>Sum <b id="${redesigned ? 'amount' : 'sum'}">9</b>`);
  await expect(page.locator('#sum')).toHaveText('9', briefOnceDead);
  expect(await page.locator('#sum').textContent()).toBe('9');
  await expect(page.locator('#sum')).toHaveCount(1);
  expect(await page.content()).not.toContain('retrial');
});

test('BREACHED by a wrong value under a new id', async ({ page }) => {
  await page.setContent(redesigned ? '<p>Sum <b id="amount">8</b><p>Tip <b>9</b>' : '<p>Sum <b id="sum">9</b>');
  await expect(page.locator('#sum')).toHaveText('9', briefOnceDead);
});

test('AUTO_RECOVER beside a new match, in a row with a generated name', async ({ page }) => {
  const name = [...crypto.randomUUID()].map(digit => 'ghijklmnopqrstuv'[parseInt(digit, 16)] ?? '').join('').slice(0, 12);
  await page.setContent(`<li>${name} ${redesigned ? '<button>Deploy options</button>' : ''}<button onclick="this.remove()">Deploy</button>`);
  const deploy = page.getByRole('listitem').filter({ hasText: name }).getByRole('button', { name: 'Deploy' });
  await deploy.click();
  await expect(deploy).toBeHidden();
});

test('BREACHED after a click that is not awaited', async ({ page }) => {
  void page.locator('#apply').click().catch(() => {});
  await expect(page.getByTestId('total')).toHaveText('$90.00', briefOnceDead);
});
