<?xml version="1.0"?>
<package format="3">
  <name>quoridor_ros</name>
  <version>0.3.0</version>
  <description>What every node of the Quoridor robot shares: parameters, diagnostics, QoS and start-up.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>python3-babel</exec_depend>
  <exec_depend>python3-venv</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>quoridor_core</exec_depend>
  <exec_depend>quoridor_interfaces</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
