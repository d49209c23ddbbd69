<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="retrial" tests="21" failures="6" errors="6" skipped="3" time="48.200">
  <testsuite name="e2e/checkout.spec.yaml" tests="20" failures="6" errors="5" skipped="3" time="79.860" timestamp="2026-03-01T12:00:00.000Z">
    <properties>
      <property name="run" value="r1"></property>
      <property name="commit" value="4f2a9c1"></property>
    </properties>
    <testcase name="商品を表示する [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.420">
      <properties>
        <property name="verdict" value="SECURE"></property>
        <property name="id" value="e2e/checkout.spec.yaml › 商品を表示する"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <system-out><![CDATA[warning: it passed on a page that answered 500]]></system-out>
    </testcase>
    <testcase name="applies a coupon [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="15.300">
      <properties>
        <property name="verdict" value="BREACHED"></property>
        <property name="evidence" value=".retrial/runs/r1/applies a coupon (chromium, desktop) [BREACHED]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › applies a coupon"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="4946108ae99f"></property>
        <property name="attempts" value="3"></property>
      </properties>
      <failure message="expected total to have text &#34;$90.00&#34;, got &#34;$100.00&#34;" type="BREACHED"><![CDATA[BREACHED: same failure in 3 of 3 attempts
e2e/checkout.spec.yaml:14  expected total to have text "$90.00", got "$100.00"
just before: POST /api/coupon → 500
evidence: '.retrial/runs/r1/applies a coupon (chromium, desktop) [BREACHED]'
reproduce: retrial run e2e/checkout.spec.yaml:3]]></failure>
      <rerunFailure message="expected total to have text &#34;$90.00&#34;, got &#34;$100.00&#34;" type="finding">
        <stackTrace><![CDATA[attempt 0
e2e/checkout.spec.yaml:14  expected total to have text "$90.00", got "$100.00"
just before: POST /api/coupon → 500]]></stackTrace>
      </rerunFailure>
      <rerunFailure message="expected total to have text &#34;$90.00&#34;, got &#34;$100.00&#34;" type="finding">
        <stackTrace><![CDATA[attempt 1
e2e/checkout.spec.yaml:14  expected total to have text "$90.00", got "$100.00"
just before: POST /api/coupon → 500]]></stackTrace>
      </rerunFailure>
    </testcase>
    <testcase name="applies two coupons [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="5.100">
      <properties>
        <property name="verdict" value="BREACHED"></property>
        <property name="evidence" value=".retrial/runs/r1/applies two coupons (chromium, desktop) [BREACHED]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › applies two coupons"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="4946108ae99f"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <failure message="expected total to have text &#34;$90.00&#34;, got &#34;$80.00&#34;" type="BREACHED"><![CDATA[BREACHED: a finding in its only attempt
e2e/checkout.spec.yaml:14  expected total to have text "$90.00", got "$80.00"
just before: POST /api/coupon → 500
evidence: '.retrial/runs/r1/applies two coupons (chromium, desktop) [BREACHED]']]></failure>
    </testcase>
    <testcase name="deletes an address [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.420">
      <properties>
        <property name="verdict" value="SECURE"></property>
        <property name="id" value="e2e/checkout.spec.yaml › deletes an address"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="1"></property>
      </properties>
    </testcase>
    <testcase name="deletes an address [firefox]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="5.100">
      <properties>
        <property name="verdict" value="BREACHED"></property>
        <property name="evidence" value=".retrial/runs/r1/deletes an address (firefox, desktop) [BREACHED]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › deletes an address"></property>
        <property name="browser" value="firefox"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="c3c1c574ee8f"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <failure message="nothing matches {css: &#34;#delete&#34;}" type="BREACHED"><![CDATA[BREACHED: a finding in its only attempt
e2e/checkout.spec.yaml:31  nothing matches {css: "#delete"}
not healed: the closest element was there before, as another one
  closest: button "Archive"  {role: button, name: Archive}  score 0.64
evidence: '.retrial/runs/r1/deletes an address (firefox, desktop) [BREACHED]']]></failure>
    </testcase>
    <testcase name="pays [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="15.300">
      <properties>
        <property name="verdict" value="BREACHED_FLAKY"></property>
        <property name="evidence" value=".retrial/runs/r1/pays (chromium, desktop) [BREACHED_FLAKY]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › pays"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="d8e0bf199a30"></property>
        <property name="attempts" value="3"></property>
      </properties>
      <failure message="{text: Pay} matches 2 elements" type="BREACHED_FLAKY"><![CDATA[BREACHED_FLAKY: 2 different failures in 3 attempts
attempt 0 (finding): e2e/checkout.spec.yaml:14  expected total to have text "$90.00", got "$100.00"
  just before: POST /api/coupon → 500
attempt 1 (unreachable): e2e/checkout.spec.yaml:5  http://admin.test/ answered 503
attempt 2 (finding): e2e/checkout.spec.yaml:40  {text: Pay} matches 2 elements
    button "Pay"
    link "Pay later"
evidence: '.retrial/runs/r1/pays (chromium, desktop) [BREACHED_FLAKY]']]></failure>
      <rerunFailure message="expected total to have text &#34;$90.00&#34;, got &#34;$100.00&#34;" type="finding">
        <stackTrace><![CDATA[attempt 0
e2e/checkout.spec.yaml:14  expected total to have text "$90.00", got "$100.00"
just before: POST /api/coupon → 500]]></stackTrace>
      </rerunFailure>
      <rerunError message="http://admin.test/ answered 503" type="unreachable">
        <stackTrace><![CDATA[attempt 1
e2e/checkout.spec.yaml:5  http://admin.test/ answered 503]]></stackTrace>
      </rerunError>
    </testcase>
    <testcase name="opens the admin page [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="10.200">
      <properties>
        <property name="verdict" value="UNREACHABLE"></property>
        <property name="evidence" value=".retrial/runs/r1/opens the admin page (chromium, desktop) [UNREACHABLE]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › opens the admin page"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="8432386e2c3b"></property>
        <property name="attempts" value="2"></property>
      </properties>
      <error message="http://admin.test/ answered 503" type="UNREACHABLE"><![CDATA[UNREACHABLE: no finding in 2 attempts: http://admin.test/ answered 503
e2e/checkout.spec.yaml:5  http://admin.test/ answered 503
evidence: '.retrial/runs/r1/opens the admin page (chromium, desktop) [UNREACHABLE]']]></error>
      <rerunError message="http://admin.test/ answered 503" type="unreachable">
        <stackTrace><![CDATA[attempt 0
e2e/checkout.spec.yaml:5  http://admin.test/ answered 503]]></stackTrace>
      </rerunError>
    </testcase>
    <testcase name="adds an item [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="5.520">
      <properties>
        <property name="verdict" value="FLAKY"></property>
        <property name="evidence" value=".retrial/runs/r1/adds an item (chromium, desktop) [FLAKY]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › adds an item"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="6fea016a651b"></property>
        <property name="attempts" value="2"></property>
      </properties>
      <flakyFailure message="expected 1 item, got 0" type="finding">
        <stackTrace><![CDATA[attempt 0
e2e/checkout.spec.yaml:8  expected 1 item, got 0]]></stackTrace>
      </flakyFailure>
      <system-out><![CDATA[FLAKY: attempt 0 failed (a finding), and attempt 1 passed
e2e/checkout.spec.yaml:8  expected 1 item, got 0
evidence: '.retrial/runs/r1/adds an item (chromium, desktop) [FLAKY]']]></system-out>
    </testcase>
    <testcase name="searches [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="5.520">
      <properties>
        <property name="verdict" value="SECURE"></property>
        <property name="evidence" value=".retrial/runs/r1/searches (chromium, desktop) [SECURE]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › searches"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="e3f69f6c094f"></property>
        <property name="attempts" value="2"></property>
      </properties>
      <flakyFailure message="GET shop.test/search had not finished" type="timeout">
        <stackTrace><![CDATA[attempt 0
e2e/checkout.spec.yaml:9  GET shop.test/search had not finished]]></stackTrace>
      </flakyFailure>
      <system-out><![CDATA[SECURE: latency: the retry passed after a timeout in which GET shop.test/search had not finished
e2e/checkout.spec.yaml:9  GET shop.test/search had not finished
evidence: '.retrial/runs/r1/searches (chromium, desktop) [SECURE]']]></system-out>
    </testcase>
    <testcase name="buys [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.420">
      <properties>
        <property name="verdict" value="AUTO_RECOVER"></property>
        <property name="evidence" value=".retrial/runs/r1/buys (chromium, desktop) [AUTO_RECOVER]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › buys"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <system-out><![CDATA[AUTO_RECOVER: attempt 0 passed with a healed locator
e2e/checkout.spec.yaml:22  healed {css: "#buy"} → {testId: order}
  chosen: button "Order"  score 0.91
  runner-up: link "Orders"  score 0.40
  renamed: "Buy" is now "Order"; check that this was meant
evidence: '.retrial/runs/r1/buys (chromium, desktop) [AUTO_RECOVER]']]></system-out>
    </testcase>
    <testcase name="sorts by price [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="5.520">
      <properties>
        <property name="verdict" value="FLAKY"></property>
        <property name="evidence" value=".retrial/runs/r1/sorts by price (chromium, desktop) [FLAKY]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › sorts by price"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="8c1f59064694"></property>
        <property name="attempts" value="2"></property>
      </properties>
      <failure message="refused by --fail-on flaky: attempt 0 failed (crash: the renderer died), and attempt 1 passed" type="FLAKY"><![CDATA[FLAKY: attempt 0 failed (crash: the renderer died), and attempt 1 passed
e2e/checkout.spec.yaml:50  the renderer died
refused: --fail-on flaky counts this pass as a failure
evidence: '.retrial/runs/r1/sorts by price (chromium, desktop) [FLAKY]']]></failure>
    </testcase>
    <testcase name="prints the invoice [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="5.100">
      <properties>
        <property name="verdict" value="BREACHED"></property>
        <property name="evidence" value=".retrial/runs/r1/prints the invoice (chromium, desktop) [BREACHED]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › prints the invoice"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="bdb436b299f1"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <skipped message="BREACHED: a finding in its only attempt; quarantined: until 2026-04-01 (SHOP-12)"></skipped>
      <system-out><![CDATA[BREACHED: a finding in its only attempt
e2e/checkout.spec.yaml:60  expected the invoice to be visible
quarantined: until 2026-04-01 (SHOP-12)
evidence: '.retrial/runs/r1/prints the invoice (chromium, desktop) [BREACHED]']]></system-out>
    </testcase>
    <testcase name="logs out [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.420">
      <properties>
        <property name="verdict" value="SECURE"></property>
        <property name="id" value="e2e/checkout.spec.yaml › logs out"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="1"></property>
      </properties>
    </testcase>
    <testcase name="lists refunds [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="5.100">
      <properties>
        <property name="verdict" value="KNOWN_ISSUE"></property>
        <property name="evidence" value=".retrial/runs/r1/lists refunds (chromium, desktop) [KNOWN_ISSUE]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › lists refunds"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="signature" value="cdd2ec0b4088"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <skipped message="KNOWN_ISSUE: marked as a known issue, and it still fails; marked: SHOP-3"></skipped>
      <system-out><![CDATA[KNOWN_ISSUE: marked as a known issue, and it still fails
e2e/checkout.spec.yaml:70  expected 3 rows, got 2
marked: SHOP-3
evidence: '.retrial/runs/r1/lists refunds (chromium, desktop) [KNOWN_ISSUE]']]></system-out>
    </testcase>
    <testcase name="rounds tax [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.420">
      <properties>
        <property name="verdict" value="UNEXPECTED_PASS"></property>
        <property name="evidence" value=".retrial/runs/r1/rounds tax (chromium, desktop) [UNEXPECTED_PASS]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › rounds tax"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <failure message="marked as a known issue, but it passed" type="UNEXPECTED_PASS"><![CDATA[UNEXPECTED_PASS: marked as a known issue, but it passed
marked: SHOP-4
evidence: '.retrial/runs/r1/rounds tax (chromium, desktop) [UNEXPECTED_PASS]']]></failure>
    </testcase>
    <testcase name="pays by phone [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.000">
      <properties>
        <property name="verdict" value="SKIPPED"></property>
        <property name="id" value="e2e/checkout.spec.yaml › pays by phone"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="0"></property>
      </properties>
      <skipped message="SKIPPED: skipped on purpose; marked: no test card"></skipped>
    </testcase>
    <testcase name="tracks a parcel [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.000">
      <properties>
        <property name="verdict" value="INTERRUPTED"></property>
        <property name="evidence" value=".retrial/runs/r1/tracks a parcel (chromium, desktop) [INTERRUPTED]"></property>
        <property name="id" value="e2e/checkout.spec.yaml › tracks a parcel"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="1"></property>
      </properties>
      <error message="the run stopped before it had a result" type="INTERRUPTED"><![CDATA[INTERRUPTED: the run stopped before it had a result
evidence: '.retrial/runs/r1/tracks a parcel (chromium, desktop) [INTERRUPTED]']]></error>
    </testcase>
    <testcase name="later 0 [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.000">
      <properties>
        <property name="verdict" value="INTERRUPTED"></property>
        <property name="id" value="e2e/checkout.spec.yaml › later 0"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="0"></property>
      </properties>
      <error message="it never started" type="INTERRUPTED"><![CDATA[INTERRUPTED: it never started]]></error>
    </testcase>
    <testcase name="later 1 [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.000">
      <properties>
        <property name="verdict" value="INTERRUPTED"></property>
        <property name="id" value="e2e/checkout.spec.yaml › later 1"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="0"></property>
      </properties>
      <error message="it never started" type="INTERRUPTED"><![CDATA[INTERRUPTED: it never started]]></error>
    </testcase>
    <testcase name="later 2 [chromium]" classname="e2e.checkout" file="e2e/checkout.spec.yaml" line="3" time="0.000">
      <properties>
        <property name="verdict" value="INTERRUPTED"></property>
        <property name="id" value="e2e/checkout.spec.yaml › later 2"></property>
        <property name="browser" value="chromium"></property>
        <property name="device" value="desktop"></property>
        <property name="attempts" value="0"></property>
      </properties>
      <error message="it never started" type="INTERRUPTED"><![CDATA[INTERRUPTED: it never started]]></error>
    </testcase>
  </testsuite>
  <testsuite name="retrial" tests="1" failures="0" errors="1" skipped="0" time="0.000" timestamp="2026-03-01T12:00:00.000Z">
    <properties>
      <property name="run" value="r1"></property>
      <property name="commit" value="4f2a9c1"></property>
    </properties>
    <testcase name="the web server stopped" classname="retrial" time="0.000">
      <properties>
        <property name="run_error" value="true"></property>
      </properties>
      <error message="the web server stopped" type="RUN_ERROR"><![CDATA[the web server stopped
Error: EADDRINUSE
    at listen]]></error>
    </testcase>
  </testsuite>
</testsuites>
