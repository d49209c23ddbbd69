import { test, expect } from '@playwright/test';

test('pays', async ({ page }) => {
  await page.setContent(`<h1>Total 90</h1>
    <iframe srcdoc="<input type=password aria-label=PIN><button onclick=this.remove()>Pay</button>"></iframe>`);
  await page.frameLocator('iframe').getByLabel('PIN').fill('s3cr3t-4711');
  await page.frameLocator('iframe').getByRole('button').click();
  await expect(page.getByRole('heading')).toHaveText(/Total/);
  await expect(page.getByRole('heading')).toHaveText('Paid', { timeout: 1 });
});
