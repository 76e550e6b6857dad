<?xml version="1.0"?>
<package format="3">
  <name>quoridor_description</name>
  <version>0.3.0</version>
  <description>The Quoridor robot's table, gantry and gripper, as URDF.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake_core</buildtool_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
