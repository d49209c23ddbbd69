export default function globalSetup() {
  process.env.SHOP_COUPON = 'SAVE10';
}
