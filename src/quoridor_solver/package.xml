<?xml version="1.0"?>
<package format="3">
  <name>quoridor_solver</name>
  <version>0.3.0</version>
  <description>Quoridor engines, their levels, the plan_move action server and the arena.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <build_depend>pybind11-dev</build_depend>
  <build_depend>python3-dev</build_depend>

  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>quoridor_core</exec_depend>
  <exec_depend>quoridor_interfaces</exec_depend>
  <exec_depend>quoridor_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <test_depend>action_msgs</test_depend>
  <test_depend>ament_cmake_pytest</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
