<?xml version="1.0"?>
<package format="3">
  <name>quoridor_system_tests</name>
  <version>0.3.0</version>
  <description>Tests of the Quoridor robot's whole graph.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <test_depend>python3-pytest</test_depend>
  <test_depend>quoridor_bags</test_depend>
  <test_depend>quoridor_benchmarks</test_depend>
  <test_depend>quoridor_bringup</test_depend>
  <test_depend>quoridor_commissioning</test_depend>
  <test_depend>quoridor_core</test_depend>
  <test_depend>quoridor_driver</test_depend>
  <test_depend>quoridor_game</test_depend>
  <test_depend>quoridor_interfaces</test_depend>
  <test_depend>quoridor_ros</test_depend>
  <test_depend>quoridor_sim</test_depend>
  <test_depend>quoridor_solver</test_depend>
  <test_depend>quoridor_tools</test_depend>
  <test_depend>quoridor_vision</test_depend>
  <test_depend>quoridor_web</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
