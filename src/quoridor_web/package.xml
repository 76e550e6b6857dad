<?xml version="1.0"?>
<package format="3">
  <name>quoridor_web</name>
  <version>0.3.0</version>
  <description>The Quoridor robot's page for players.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-aiohttp</exec_depend>
  <exec_depend>python3-segno</exec_depend>
  <exec_depend>quoridor_bags</exec_depend>
  <exec_depend>quoridor_core</exec_depend>
  <exec_depend>quoridor_interfaces</exec_depend>
  <exec_depend>quoridor_ros</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
