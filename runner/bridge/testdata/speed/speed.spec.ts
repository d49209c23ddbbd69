import { expect, test } from '@playwright/test';

for (let i = 0; i < 60; i++) {
  test(`applies coupon ${i}`, async ({ page }) => {
    await page.goto('/');
    await page.getByLabel('Coupon').fill('SAVE10');
    await page.getByRole('button', { name: 'Apply' }).click();
    await expect(page.getByTestId('total')).toHaveText('$90.00');
  });
}
