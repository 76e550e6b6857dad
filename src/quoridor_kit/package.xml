<?xml version="1.0"?>
<package format="3">
  <name>quoridor_kit</name>
  <version>0.3.0</version>
  <description>A Quoridor board and pieces to print.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-reportlab</exec_depend>
  <exec_depend>quoridor_core</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
