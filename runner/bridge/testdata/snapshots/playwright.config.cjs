module.exports = {
  timeout: 120_000,
  use: { baseURL: 'http://shop.test', timezoneId: 'Europe/Paris', launchOptions: { executablePath: process.env.SHOP_BROWSER } },
};
