<?xml version="1.0"?>
<package format="3">
  <name>quoridor_core</name>
  <version>0.3.0</version>
  <description>Quoridor's rules, notation, game records and board geometry, in plain Python.</description>
  <maintainer email="maintainers@example.org">Quoridor robot maintainers</maintainer>
  <license>Apache-2.0</license>


  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
