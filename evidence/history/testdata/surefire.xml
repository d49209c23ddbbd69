<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="3.0.2" name="shop.CheckoutIT" time="1,250.5" tests="6" errors="1" skipped="1" failures="1" flakes="2">
  <properties>
    <property name="java.version" value="21.0.4"/>
    <property name="run" value="nightly"/>
  </properties>
  <testcase name="exportsOrders" classname="shop.CheckoutIT" time="1,234.5"/>
  <testcase name="appliesCoupon" classname="shop.CheckoutIT" time="3.25">
    <failure message="expected: &lt;90&gt; but was: &lt;100&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[at shop.CheckoutIT.appliesCoupon(CheckoutIT.java:41)]]></failure>
    <rerunFailure message="expected: &lt;90&gt; but was: &lt;none&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[at shop.CheckoutIT.appliesCoupon(CheckoutIT.java:41)]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="paysByCard" classname="shop.CheckoutIT" time="2">
    <error type="org.openqa.selenium.NoSuchElementException"><![CDATA[org.openqa.selenium.NoSuchElementException: #pay]]></error>
    <rerunError message="stale element" type="org.openqa.selenium.StaleElementReferenceException"/>
  </testcase>
  <testcase name="showsTotal" classname="shop.CheckoutIT" time="1.5">
    <flakyFailure message="the total is empty" type="java.lang.AssertionError"/>
    <flakyError message="stale element" type="org.openqa.selenium.StaleElementReferenceException"/>
  </testcase>
  <testcase name="paysByInvoice" classname="shop.CheckoutIT" time="0">
    <skipped message="disabled"/>
  </testcase>
</testsuite>
