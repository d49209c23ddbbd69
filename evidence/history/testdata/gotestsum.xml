<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="3" errors="0" time="4.200000">
	<testsuite tests="7" failures="3" time="3.000000" name="shop/cart" timestamp="2026-03-02T09:30:05Z">
		<properties>
			<property name="go.version" value="go1.26.0 linux/amd64"></property>
		</properties>
		<testcase classname="shop/cart" name="TestTotal/with_coupon" time="0.500000">
			<failure message="Failed" type="">=== RUN   TestTotal/with_coupon&#xA;    cart_test.go:18: total is 100, want 90&#xA;--- FAIL: TestTotal/with_coupon (0.50s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestLock" time="0.250000">
			<failure message="Failed" type="">=== RUN   TestLock&#xA;    lock_test.go:9: still locked&#xA;--- FAIL: TestLock (0.25s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestTotal/with_coupon" time="0.500000">
			<failure message="Failed" type="">=== RUN   TestTotal/with_coupon&#xA;    cart_test.go:18: total is 101, want 90&#xA;--- FAIL: TestTotal/with_coupon (0.50s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestSlow" time="0.000000">
			<skipped message="=== RUN   TestSlow&#xA;--- SKIP: TestSlow (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop/cart" name="TestAdd" time="0.010000"></testcase>
		<testcase classname="shop/cart" name="TestAdd" time="0.010000"></testcase>
		<testcase classname="shop/cart" name="TestLock" time="0.100000"></testcase>
	</testsuite>
	<testsuite tests="1" failures="0" time="1.000000" name="shop/login" timestamp="2026-03-02T09:30:00Z">
		<testcase classname="shop/login" name="TestAdd" time="0.020000"></testcase>
	</testsuite>
</testsuites>
