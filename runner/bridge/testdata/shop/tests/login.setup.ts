import { expect, test as setup } from '@playwright/test';

setup('signs in', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('User').fill('ada');
  await page.getByLabel('Password').fill(process.env.SHOP_PASSWORD!);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page).toHaveTitle('Cart');
  await page.context().storageState({ path: 'login.json' });
});
