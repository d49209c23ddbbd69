<testsuites id="" name="" tests="7" failures="1" skipped="1" errors="1" time="8.596667">
<testsuite name="cart/coupon.spec.js" timestamp="2026-12-25T13:26:42.182Z" hostname="chromium" tests="5" failures="1" skipped="1" time="0.11" errors="1">
<testcase name="[chromium] checkout › with a coupon › takes 10% off @smoke" classname="cart/coupon.spec.js" time="0.023">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-coupon-checkout-with-a-coupon-takes-10-off-smoke-chromium/error-context.md]]
]]>
</system-out>
<rerunFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.021">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: "$90.00"
Received: "$100.00"
    at /shop/tests/cart/coupon.spec.js:3:58]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-coupon-checkout-with-a-coupon-takes-10-off-smoke-chromium-retry1/error-context.md]]
]]>
</system-out>
</rerunFailure>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [chromium] › cart/coupon.spec.js:3:3 › checkout › with a coupon › takes 10% off @smoke ───────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: "$90.00"
    Received: "$100.00"

      1 | const { test, expect } = require('@playwright/test');
      2 | test.describe('checkout', () => { test.describe('with a coupon', () => {
    > 3 |   test('takes 10% off @smoke', () => { expect('$100.00').toBe('$90.00'); });
        |                                                          ^
      4 |   test('shows the café’s name', ({}, info) => { expect(info.retry).toBe(1); });
      5 | }); });
      6 | test.skip('pays by invoice', () => {});
        at /shop/tests/cart/coupon.spec.js:3:58

    Error Context: ../test-results/cart-coupon-checkout-with-a-coupon-takes-10-off-smoke-chromium/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: "$90.00"
    Received: "$100.00"

      1 | const { test, expect } = require('@playwright/test');
      2 | test.describe('checkout', () => { test.describe('with a coupon', () => {
    > 3 |   test('takes 10% off @smoke', () => { expect('$100.00').toBe('$90.00'); });
        |                                                          ^
      4 |   test('shows the café’s name', ({}, info) => { expect(info.retry).toBe(1); });
      5 | }); });
      6 | test.skip('pays by invoice', () => {});
        at /shop/tests/cart/coupon.spec.js:3:58

    Error Context: ../test-results/cart-coupon-checkout-with-a-coupon-takes-10-off-smoke-chromium-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="[chromium] checkout › with a coupon › shows the café’s name" classname="cart/coupon.spec.js" time="0.018">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.019">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at /shop/tests/cart/coupon.spec.js:4:68]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-coupon-checkout-with-a-coupon-shows-the-café’s-name-chromium/error-context.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
<testcase name="[chromium] pays by invoice" classname="cart/coupon.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="[chromium] rounds cents" classname="cart/coupon.spec.js" time="0.017">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-coupon-rounds-cents-chromium/error-context.md]]
]]>
</system-out>
</testcase>
<testcase name="[chromium] reads the reply" classname="cart/coupon.spec.js" time="0.004">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-coupon-reads-the-reply-chromium/error-context.md]]
]]>
</system-out>
<rerunError message="Cannot read properties of null (reading &apos;total&apos;)" type="TypeError" time="0.008">
<stackTrace>
<![CDATA[TypeError: Cannot read properties of null (reading 'total')
    at /shop/tests/cart/coupon.spec.js:8:51]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/cart-coupon-reads-the-reply-chromium-retry1/error-context.md]]
]]>
</system-out>
</rerunError>
<error message="Cannot read properties of null (reading &apos;total&apos;)" type="TypeError">
<![CDATA[  [chromium] › cart/coupon.spec.js:8:1 › reads the reply ───────────────────────────────────────────

    TypeError: Cannot read properties of null (reading 'total')

      6 | test.skip('pays by invoice', () => {});
      7 | test('rounds cents', () => { test.fail(); expect(1).toBe(2); });
    > 8 | test('reads the reply', () => { JSON.parse('null').total; });
        |                                                   ^
      9 |
        at /shop/tests/cart/coupon.spec.js:8:51

    Error Context: ../test-results/cart-coupon-reads-the-reply-chromium/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    TypeError: Cannot read properties of null (reading 'total')

      6 | test.skip('pays by invoice', () => {});
      7 | test('rounds cents', () => { test.fail(); expect(1).toBe(2); });
    > 8 | test('reads the reply', () => { JSON.parse('null').total; });
        |                                                   ^
      9 |
        at /shop/tests/cart/coupon.spec.js:8:51

    Error Context: ../test-results/cart-coupon-reads-the-reply-chromium-retry1/error-context.md
]]>
</error>
</testcase>
</testsuite>
<testsuite name="login.spec.js" timestamp="2026-12-25T13:26:42.182Z" hostname="chromium" tests="1" failures="0" skipped="0" time="0.006" errors="0">
<testcase name="[chromium] signs in" classname="login.spec.js" time="0.006">
</testcase>
</testsuite>
<testsuite name="login.spec.js" timestamp="2026-12-25T13:26:42.182Z" hostname="Mobile Safari" tests="1" failures="0" skipped="0" time="0.005" errors="0">
<testcase name="[Mobile Safari] signs in" classname="login.spec.js" time="0.005">
</testcase>
</testsuite>
</testsuites>