module.exports = { testDir: "e2e", use: { baseURL: process.env.SHOP_URL, viewport: { width: 320, height: 240 } } };
