<?xml version="1.0"?>
<package format="3">
  <name>quoridor_bringup</name>
  <version>0.3.0</version>
  <description>Launch files, parameters and tool layouts of the Quoridor robot.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake_core</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <buildtool_depend>ament_cmake_test</buildtool_depend>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>quoridor_bags</exec_depend>
  <exec_depend>quoridor_commissioning</exec_depend>
  <exec_depend>quoridor_core</exec_depend>
  <exec_depend>quoridor_description</exec_depend>
  <exec_depend>quoridor_driver</exec_depend>
  <exec_depend>quoridor_game</exec_depend>
  <exec_depend>quoridor_ros</exec_depend>
  <exec_depend>quoridor_sim</exec_depend>
  <exec_depend>quoridor_solver</exec_depend>
  <exec_depend>quoridor_vision</exec_depend>
  <exec_depend>quoridor_voice</exec_depend>
  <exec_depend>quoridor_web</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>

  <test_depend>ament_cmake_pytest</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
