<?xml version="1.0" encoding="utf-8"?>
<testsuites name="pytest tests">
  <testsuite name="pytest" errors="2" failures="3" skipped="2" tests="9" time="41.250" timestamp="2026-03-02T10:30:00.123456+01:00" hostname="runner-7">
    <testcase classname="tests.test_cart.TestCart" name="test_add[café]" time="2.100" />
    <testcase classname="tests.test_cart.TestCart" name="test_rerun_passes" time="1.000" />
    <testcase classname="tests.test_cart.TestCart" name="test_rerun_passes" time="1.500" />
    <testcase classname="tests.test_cart.TestCart" name="test_rerun_fails" time="1.000" />
    <testcase classname="tests.test_cart.TestCart" name="test_rerun_fails" time="1.000">
      <failure message="AssertionError: assert '$100.00' == '$90.00'&#10;  - $90.00&#10;  + $100.00">tests/test_cart.py:31: AssertionError</failure>
    </testcase>
    <testcase classname="tests.test_login" name="test_setup" time="0.300">
      <error message="failed on setup with &quot;selenium.common.exceptions.SessionNotCreatedException&quot;">conftest.py:12</error>
    </testcase>
    <testcase classname="tests.test_login" name="test_teardown_too" time="0.400">
      <failure message="assert False">tests/test_login.py:20: AssertionError</failure>
    </testcase>
    <testcase classname="tests.test_login" name="test_teardown_too" time="0.000">
      <error message="failed on teardown with &quot;OSError&quot;">conftest.py:15</error>
    </testcase>
    <testcase classname="tests.test_login" name="test_skip" time="0.000">
      <skipped type="pytest.skip" message="no SSO here">tests/test_login.py:24: no SSO here</skipped>
    </testcase>
    <testcase classname="tests.test_login" name="test_xfail" time="0.200">
      <skipped type="pytest.xfail" message="the link is dead" />
    </testcase>
    <testcase classname="tests.test_login" name="test_xpass" time="0.200">
      <failure message="[XPASS(strict)] the link is dead">[XPASS(strict)] the link is dead</failure>
    </testcase>
  </testsuite>
</testsuites>
