<?xml version="1.0"?>
<package format="3">
  <name>quoridor_bags</name>
  <version>0.3.0</version>
  <description>Recording, playing and replaying bags of the Quoridor robot.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>quoridor_core</exec_depend>
  <exec_depend>quoridor_description</exec_depend>
  <exec_depend>quoridor_game</exec_depend>
  <exec_depend>quoridor_interfaces</exec_depend>
  <exec_depend>quoridor_ros</exec_depend>
  <exec_depend>quoridor_vision</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
