<?xml version="1.0"?>
<package format="3">
  <name>quoridor_driver</name>
  <version>0.3.0</version>
  <description>The serial link to the gantry, for the original firmware and for ours.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <exec_depend>quoridor_core</exec_depend>
  <exec_depend>quoridor_interfaces</exec_depend>
  <exec_depend>quoridor_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>

  <test_depend>python3-pytest</test_depend>
  <test_depend>quoridor_description</test_depend>
  <test_depend>quoridor_sim</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
