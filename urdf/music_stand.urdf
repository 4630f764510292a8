<?xml version="1.0"?>
<!-- Standin's music stand. It faces +x, and stands level on its three feet with every joint at zero. -->
<robot name="music_stand">
  <material name="enamel"><color rgba="0.09 0.47 0.52 1"/></material>
  <material name="brass"><color rgba="0.91 0.69 0.27 1"/></material>
  <material name="steel"><color rgba="0.8 0.83 0.86 1"/></material>
  <material name="felt"><color rgba="0.85 0.22 0.2 1"/></material>
  <material name="paper"><color rgba="0.98 0.96 0.89 1"/></material>
  <material name="ink"><color rgba="0.09 0.09 0.12 1"/></material>

  <link name="hub">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><cylinder radius="0.058" length="0.07"/></geometry>
      <material name="enamel"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.035"/>
      <geometry><cylinder radius="0.064" length="0.012"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.035"/>
      <geometry><cylinder radius="0.064" length="0.012"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.05"/>
      <geometry><sphere radius="0.028"/></geometry>
      <material name="brass"/>
    </visual>
  </link>

  <!-- The front leg. Its hip is a ball: three hinges about one point. -->
  <joint name="front_hip_lift" type="revolute">
    <parent link="hub"/>
    <child link="front_hip_outer"/>
    <origin xyz="0.07 0 0" rpy="0 -0.75 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-3.1" upper="3.6" effort="10" velocity="8"/>
  </joint>
  <link name="front_hip_outer"/>
  <joint name="front_hip_swing" type="revolute">
    <parent link="front_hip_outer"/>
    <child link="front_hip_inner"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-1.5" upper="3.1" effort="10" velocity="8"/>
  </joint>
  <link name="front_hip_inner"/>
  <joint name="front_hip_twist" type="revolute">
    <parent link="front_hip_inner"/>
    <child link="front_thigh"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="10" velocity="8"/>
  </joint>
  <link name="front_thigh">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.03"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.16"/>
      <geometry><cylinder radius="0.017" length="0.32"/></geometry>
      <material name="enamel"/>
    </visual>
  </link>
  <joint name="front_knee" type="revolute">
    <parent link="front_thigh"/>
    <child link="front_shin"/>
    <origin xyz="0 0 -0.32" rpy="0 0.45 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.4" upper="0.5" effort="10" velocity="8"/>
  </joint>
  <link name="front_shin">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.027" length="0.05"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.15"/>
      <geometry><cylinder radius="0.012" length="0.3"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.265"/>
      <geometry><cylinder radius="0.018" length="0.04"/></geometry>
      <material name="brass"/>
    </visual>
  </link>
  <joint name="front_ankle" type="fixed">
    <parent link="front_shin"/>
    <child link="front_foot"/>
    <origin xyz="0 0 -0.3" rpy="0 0 0"/>
  </joint>
  <link name="front_foot">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.032"/></geometry>
      <material name="felt"/>
    </visual>
  </link>

  <!-- The left leg. -->
  <joint name="left_hip" type="revolute">
    <parent link="hub"/>
    <child link="left_thigh"/>
    <origin xyz="-0.035 0.0606 0" rpy="0 -0.75 2.0944"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.4" upper="1.5" effort="10" velocity="8"/>
  </joint>
  <link name="left_thigh">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.03"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.16"/>
      <geometry><cylinder radius="0.017" length="0.32"/></geometry>
      <material name="enamel"/>
    </visual>
  </link>
  <joint name="left_knee" type="revolute">
    <parent link="left_thigh"/>
    <child link="left_shin"/>
    <origin xyz="0 0 -0.32" rpy="0 0.45 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="2" effort="10" velocity="8"/>
  </joint>
  <link name="left_shin">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.027" length="0.05"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.15"/>
      <geometry><cylinder radius="0.012" length="0.3"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.265"/>
      <geometry><cylinder radius="0.018" length="0.04"/></geometry>
      <material name="brass"/>
    </visual>
  </link>
  <joint name="left_ankle" type="fixed">
    <parent link="left_shin"/>
    <child link="left_foot"/>
    <origin xyz="0 0 -0.3" rpy="0 0 0"/>
  </joint>
  <link name="left_foot">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.032"/></geometry>
      <material name="felt"/>
    </visual>
  </link>

  <!-- The right leg. -->
  <joint name="right_hip" type="revolute">
    <parent link="hub"/>
    <child link="right_thigh"/>
    <origin xyz="-0.035 -0.0606 0" rpy="0 -0.75 -2.0944"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.4" upper="1.5" effort="10" velocity="8"/>
  </joint>
  <link name="right_thigh">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.03"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.16"/>
      <geometry><cylinder radius="0.017" length="0.32"/></geometry>
      <material name="enamel"/>
    </visual>
  </link>
  <joint name="right_knee" type="revolute">
    <parent link="right_thigh"/>
    <child link="right_shin"/>
    <origin xyz="0 0 -0.32" rpy="0 0.45 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="2" effort="10" velocity="8"/>
  </joint>
  <link name="right_shin">
    <visual>
      <origin xyz="0 0 0" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.027" length="0.05"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.15"/>
      <geometry><cylinder radius="0.012" length="0.3"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.265"/>
      <geometry><cylinder radius="0.018" length="0.04"/></geometry>
      <material name="brass"/>
    </visual>
  </link>
  <joint name="right_ankle" type="fixed">
    <parent link="right_shin"/>
    <child link="right_foot"/>
    <origin xyz="0 0 -0.3" rpy="0 0 0"/>
  </joint>
  <link name="right_foot">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.032"/></geometry>
      <material name="felt"/>
    </visual>
  </link>

  <!-- The mast, with a bow tie at its top. -->
  <joint name="mast_lean" type="revolute">
    <parent link="hub"/>
    <child link="mast"/>
    <origin xyz="0 0 0.05" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.7" upper="1.2" effort="10" velocity="8"/>
  </joint>
  <link name="mast">
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.034"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.16"/>
      <geometry><cylinder radius="0.019" length="0.32"/></geometry>
      <material name="enamel"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.32"/>
      <geometry><cylinder radius="0.026" length="0.04"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0 0.04 0.32" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.013" length="0.03"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.46"/>
      <geometry><cylinder radius="0.012" length="0.28"/></geometry>
      <material name="steel"/>
    </visual>
    <visual>
      <origin xyz="0.022 0 0.49"/>
      <geometry><sphere radius="0.014"/></geometry>
      <material name="felt"/>
    </visual>
    <visual>
      <origin xyz="0.02 0.034 0.49" rpy="0.7854 0 0"/>
      <geometry><box size="0.012 0.044 0.044"/></geometry>
      <material name="felt"/>
    </visual>
    <visual>
      <origin xyz="0.02 -0.034 0.49" rpy="0.7854 0 0"/>
      <geometry><box size="0.012 0.044 0.044"/></geometry>
      <material name="felt"/>
    </visual>
  </link>

  <!-- The desk leans back. The two notes on its sheet are its eyes. -->
  <joint name="desk_tilt" type="revolute">
    <parent link="mast"/>
    <child link="desk"/>
    <origin xyz="0 0 0.6" rpy="0 -0.3 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.5" upper="0.9" effort="10" velocity="8"/>
  </joint>
  <link name="desk">
    <visual>
      <origin xyz="-0.012 0 0" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.028" length="0.05"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0.02 0 0.12"/>
      <geometry><box size="0.012 0.5 0.34"/></geometry>
      <material name="enamel"/>
    </visual>
    <visual>
      <origin xyz="0.044 0 -0.05"/>
      <geometry><box size="0.06 0.52 0.012"/></geometry>
      <material name="enamel"/>
    </visual>
    <visual>
      <origin xyz="0.074 0 -0.042" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.007" length="0.52"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0.02 0 0.29" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.008" length="0.52"/></geometry>
      <material name="brass"/>
    </visual>
    <visual>
      <origin xyz="0.029 0 0.112"/>
      <geometry><box size="0.004 0.42 0.3"/></geometry>
      <material name="paper"/>
    </visual>
    <visual>
      <origin xyz="0.0315 0 0.105"/>
      <geometry><box size="0.001 0.37 0.002"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.0315 0 0.13"/>
      <geometry><box size="0.001 0.37 0.002"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.0315 0 0.155"/>
      <geometry><box size="0.001 0.37 0.002"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.0315 0 0.18"/>
      <geometry><box size="0.001 0.37 0.002"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.0315 0 0.205"/>
      <geometry><box size="0.001 0.37 0.002"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 0.075 0.13" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.028" length="0.003"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.035 0.083 0.14" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.008" length="0.002"/></geometry>
      <material name="paper"/>
    </visual>
    <visual>
      <origin xyz="0.033 0.1 0.18"/>
      <geometry><box size="0.003 0.006 0.1"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 0.117 0.219" rpy="-0.5 0 0"/>
      <geometry><box size="0.003 0.042 0.01"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 -0.075 0.13" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.028" length="0.003"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.035 -0.067 0.14" rpy="0 1.5708 0"/>
      <geometry><cylinder radius="0.008" length="0.002"/></geometry>
      <material name="paper"/>
    </visual>
    <visual>
      <origin xyz="0.033 -0.05 0.18"/>
      <geometry><box size="0.003 0.006 0.1"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 -0.033 0.219" rpy="-0.5 0 0"/>
      <geometry><box size="0.003 0.042 0.01"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 -0.0508 0.0507" rpy="-0.6 0 0"/>
      <geometry><box size="0.003 0.04 0.007"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 -0.0179 0.0368" rpy="-0.2 0 0"/>
      <geometry><box size="0.003 0.04 0.007"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 0.0179 0.0368" rpy="0.2 0 0"/>
      <geometry><box size="0.003 0.04 0.007"/></geometry>
      <material name="ink"/>
    </visual>
    <visual>
      <origin xyz="0.033 0.0508 0.0507" rpy="0.6 0 0"/>
      <geometry><box size="0.003 0.04 0.007"/></geometry>
      <material name="ink"/>
    </visual>
  </link>
</robot>
