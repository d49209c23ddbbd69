const { test, expect } = require("@playwright/test");

test("adds up", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByTestId("total")).toHaveText("$90.00", { timeout: 1000 });
});
