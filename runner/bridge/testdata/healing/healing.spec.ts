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
