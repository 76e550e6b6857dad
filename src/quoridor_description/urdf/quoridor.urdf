<?xml version="1.0"?>
<!-- The origin is the outer corner of a1, on the tiles' tops. Joints are in the board's own
     coordinates, so the origin of `gripper` is between the fingertips. The carriage's plate and the
     fingers' width are the original's; every other size, and each effort, is an estimate. -->
<robot name="quoridor">
  <material name="wood"><color rgba="0.66 0.52 0.38 1"/></material>
  <material name="metal"><color rgba="0.75 0.76 0.78 1"/></material>
  <material name="plastic"><color rgba="0.25 0.25 0.27 1"/></material>

  <link name="board">
    <visual>
      <origin xyz="0.132 0.11 -0.016"/>
      <geometry><box size="0.5 0.44 0.012"/></geometry>
      <material name="wood"/>
    </visual>
    <visual>
      <origin xyz="-0.108 0.11 0.07"/>
      <geometry><box size="0.02 0.44 0.16"/></geometry>
      <material name="metal"/>
    </visual>
    <visual>
      <origin xyz="0.372 0.11 0.07"/>
      <geometry><box size="0.02 0.44 0.16"/></geometry>
      <material name="metal"/>
    </visual>
  </link>

  <joint name="y" type="prismatic">
    <parent link="board"/>
    <child link="bridge"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.05" upper="0.31" velocity="0.14" effort="10"/>
  </joint>
  <link name="bridge">
    <visual>
      <origin xyz="0.132 -0.05 0.16"/>
      <geometry><box size="0.5 0.02 0.02"/></geometry>
      <material name="metal"/>
    </visual>
  </link>

  <joint name="x" type="prismatic">
    <parent link="bridge"/>
    <child link="carriage"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.07" upper="0.33" velocity="0.14" effort="10"/>
  </joint>
  <link name="carriage">
    <visual>
      <origin xyz="0 -0.005 0.16"/>
      <geometry><box size="0.089 0.07 0.005"/></geometry>
      <material name="plastic"/>
    </visual>
  </link>

  <joint name="lift" type="prismatic">
    <parent link="carriage"/>
    <child link="slide"/>
    <axis xyz="0 0 1"/>
    <limit lower="0.015" upper="0.08" velocity="0.032" effort="10"/>
  </joint>
  <link name="slide">
    <visual>
      <origin xyz="0 0 0.075"/>
      <geometry><box size="0.03 0.03 0.05"/></geometry>
      <material name="plastic"/>
    </visual>
  </link>

  <joint name="rotation" type="revolute">
    <parent link="slide"/>
    <child link="gripper"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.5" upper="4.4" velocity="2.4" effort="10"/>
  </joint>
  <link name="gripper">
    <visual>
      <origin xyz="0 0 0.045"/>
      <geometry><box size="0.02 0.03 0.01"/></geometry>
      <material name="plastic"/>
    </visual>
  </link>

  <joint name="finger" type="prismatic">
    <parent link="gripper"/>
    <child link="left_finger"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.02" velocity="0.011" effort="10"/>
  </joint>
  <link name="left_finger">
    <visual>
      <origin xyz="0 0.001 0.02"/>
      <geometry><box size="0.0144 0.002 0.04"/></geometry>
      <material name="plastic"/>
    </visual>
  </link>

  <joint name="other_finger" type="prismatic">
    <parent link="gripper"/>
    <child link="right_finger"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.02" velocity="0.011" effort="10"/>
    <mimic joint="finger"/>
  </joint>
  <link name="right_finger">
    <visual>
      <origin xyz="0 -0.001 0.02"/>
      <geometry><box size="0.0144 0.002 0.04"/></geometry>
      <material name="plastic"/>
    </visual>
  </link>
</robot>
