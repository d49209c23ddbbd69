import { expect } from '@playwright/test';
import { test } from '../pages/cart';

test.describe('coupons', () => {
  test('applies a coupon', async ({ cart }) => {
    await test.step('apply', () => cart.apply(process.env.SHOP_COUPON!));
    await expect(cart.total).toHaveText('$90.00');
  });

  test('passes at the retry', async ({ cart }, { retry }) => {
    expect(await cart.total.textContent()).toBe(retry ? '$100.00' : '$0.00');
  });

  test('always fails', async ({ cart }) => {
    await expect(cart.total).toHaveText('$1.00', { timeout: 300 });
  });

  test('is known to fail', async ({ cart }) => {
    test.fail(true, 'totals ignore tax');
    expect(await cart.total.textContent()).toBe('$120.00');
  });

  test.fixme('is not written yet', () => {});
});

test('pays in a frame and opens the help', async ({ cart, page }) => {
  await cart.page.frameLocator('iframe').getByRole('button').click();
  await expect(page.frameLocator('iframe').getByRole('button')).toHaveText('Paid');
  const [help] = await Promise.all([page.waitForEvent('popup'), page.getByText('Help').click()]);
  await expect(help.getByRole('heading')).toHaveText('Help');
});
