<?xml version="1.0"?>
<package format="3">
  <name>quoridor_commissioning</name>
  <version>0.3.0</version>
  <description>Set-up, doctor and firmware flashing for the Quoridor robot.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>quoridor_core</exec_depend>
  <exec_depend>quoridor_driver</exec_depend>
  <exec_depend>quoridor_firmware</exec_depend>
  <exec_depend>quoridor_game</exec_depend>
  <exec_depend>quoridor_interfaces</exec_depend>
  <exec_depend>quoridor_ros</exec_depend>
  <exec_depend>quoridor_sim</exec_depend>
  <exec_depend>quoridor_solver</exec_depend>
  <exec_depend>quoridor_vision</exec_depend>
  <exec_depend>quoridor_voice</exec_depend>
  <exec_depend>quoridor_voice</exec_depend>
  <exec_depend>quoridor_web</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
