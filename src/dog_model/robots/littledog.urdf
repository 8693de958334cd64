<?xml version="1.0"?>
<!-- LittleDog, in simple shapes. Lengths, masses and joint ranges are those of the model published
     by the Robot Locomotion Group (MIT CSAIL). Efforts and speeds are this project's assumptions.
     URDF has no capsule, so each is a cylinder with a sphere at both ends. -->
<robot name="littledog">
  <material name="shell"><color rgba="0.25 0.27 0.3 1"/></material>
  <material name="leg"><color rgba="0.7 0.72 0.75 1"/></material>
  <material name="foot"><color rgba="0.9 0.45 0.1 1"/></material>

  <link name="base_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="1.8"/>
      <inertia ixx="0.001625" iyy="0.009178" izz="0.008794" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.0075"/><geometry><box size="0.3 0.108 0.105"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.0075"/><geometry><box size="0.3 0.108 0.105"/></geometry></collision>
  </link>

  <joint name="fl_hip_roll" type="revolute">
    <parent link="base_link"/><child link="fl_hip"/><origin xyz="0.101 0.03625 0"/>
    <axis xyz="1 0 0"/><limit lower="-0.6" upper="0.6" effort="1.5" velocity="8"/>
  </joint>
  <link name="fl_hip">
    <inertial>
      <origin xyz="0 0.0029 0"/><mass value="0.0623"/>
      <inertia ixx="4e-06" iyy="1.5e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="fl_hip_pitch" type="revolute">
    <parent link="fl_hip"/><child link="fl_thigh"/><origin xyz="0 0.0236 0"/>
    <axis xyz="0 1 0"/><limit lower="-3.5" upper="2.4" effort="1.5" velocity="8"/>
  </joint>
  <link name="fl_thigh">
    <inertial>
      <origin xyz="0 0 -0.0166"/><mass value="0.1279"/>
      <inertia ixx="8.2e-05" iyy="8.9e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry></collision>
    <visual><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry></collision>
  </link>
  <joint name="fl_knee" type="revolute">
    <parent link="fl_thigh"/><child link="fl_shin"/><origin xyz="0 0 -0.0751"/>
    <axis xyz="0 1 0"/><limit lower="-3.1" upper="1.0" effort="1.0" velocity="11"/>
  </joint>
  <link name="fl_shin">
    <inertial>
      <origin xyz="0 0 -0.0202"/><mass value="0.0464"/>
      <inertia ixx="3.8e-05" iyy="3.5e-05" izz="4e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.01325 0 -0.04925" rpy="0 0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="-0.01325 0 -0.04925" rpy="0 0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry></collision>
    <visual><origin xyz="-0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="-0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry></collision>
  </link>
  <joint name="fl_ankle" type="fixed">
    <parent link="fl_shin"/><child link="fl_foot"/><origin xyz="-0.0265 0 -0.0985"/>
  </joint>
  <link name="fl_foot">
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry><material name="foot"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry></collision>
  </link>

  <joint name="fr_hip_roll" type="revolute">
    <parent link="base_link"/><child link="fr_hip"/><origin xyz="0.101 -0.03625 0"/>
    <axis xyz="1 0 0"/><limit lower="-0.6" upper="0.6" effort="1.5" velocity="8"/>
  </joint>
  <link name="fr_hip">
    <inertial>
      <origin xyz="0 -0.0029 0"/><mass value="0.0623"/>
      <inertia ixx="4e-06" iyy="1.5e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="fr_hip_pitch" type="revolute">
    <parent link="fr_hip"/><child link="fr_thigh"/><origin xyz="0 -0.0236 0"/>
    <axis xyz="0 1 0"/><limit lower="-3.5" upper="2.4" effort="1.5" velocity="8"/>
  </joint>
  <link name="fr_thigh">
    <inertial>
      <origin xyz="0 0 -0.0166"/><mass value="0.1279"/>
      <inertia ixx="8.2e-05" iyy="8.9e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry></collision>
    <visual><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry></collision>
  </link>
  <joint name="fr_knee" type="revolute">
    <parent link="fr_thigh"/><child link="fr_shin"/><origin xyz="0 0 -0.0751"/>
    <axis xyz="0 1 0"/><limit lower="-3.1" upper="1.0" effort="1.0" velocity="11"/>
  </joint>
  <link name="fr_shin">
    <inertial>
      <origin xyz="0 0 -0.0202"/><mass value="0.0464"/>
      <inertia ixx="3.8e-05" iyy="3.5e-05" izz="4e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.01325 0 -0.04925" rpy="0 0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="-0.01325 0 -0.04925" rpy="0 0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry></collision>
    <visual><origin xyz="-0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="-0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry></collision>
  </link>
  <joint name="fr_ankle" type="fixed">
    <parent link="fr_shin"/><child link="fr_foot"/><origin xyz="-0.0265 0 -0.0985"/>
  </joint>
  <link name="fr_foot">
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry><material name="foot"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry></collision>
  </link>

  <joint name="bl_hip_roll" type="revolute">
    <parent link="base_link"/><child link="bl_hip"/><origin xyz="-0.101 0.03625 0"/>
    <axis xyz="1 0 0"/><limit lower="-0.6" upper="0.6" effort="1.5" velocity="8"/>
  </joint>
  <link name="bl_hip">
    <inertial>
      <origin xyz="0 0.0029 0"/><mass value="0.0623"/>
      <inertia ixx="4e-06" iyy="1.5e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="bl_hip_pitch" type="revolute">
    <parent link="bl_hip"/><child link="bl_thigh"/><origin xyz="0 0.0236 0"/>
    <axis xyz="0 1 0"/><limit lower="-2.4" upper="3.5" effort="1.5" velocity="8"/>
  </joint>
  <link name="bl_thigh">
    <inertial>
      <origin xyz="0 0 -0.0166"/><mass value="0.1279"/>
      <inertia ixx="8.2e-05" iyy="8.9e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry></collision>
    <visual><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry></collision>
  </link>
  <joint name="bl_knee" type="revolute">
    <parent link="bl_thigh"/><child link="bl_shin"/><origin xyz="0 0 -0.0751"/>
    <axis xyz="0 1 0"/><limit lower="-1.0" upper="3.1" effort="1.0" velocity="11"/>
  </joint>
  <link name="bl_shin">
    <inertial>
      <origin xyz="0 0 -0.0202"/><mass value="0.0464"/>
      <inertia ixx="3.8e-05" iyy="3.5e-05" izz="4e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.01325 0 -0.04925" rpy="0 -0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.01325 0 -0.04925" rpy="0 -0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry></collision>
    <visual><origin xyz="0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry></collision>
  </link>
  <joint name="bl_ankle" type="fixed">
    <parent link="bl_shin"/><child link="bl_foot"/><origin xyz="0.0265 0 -0.0985"/>
  </joint>
  <link name="bl_foot">
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry><material name="foot"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry></collision>
  </link>

  <joint name="br_hip_roll" type="revolute">
    <parent link="base_link"/><child link="br_hip"/><origin xyz="-0.101 -0.03625 0"/>
    <axis xyz="1 0 0"/><limit lower="-0.6" upper="0.6" effort="1.5" velocity="8"/>
  </joint>
  <link name="br_hip">
    <inertial>
      <origin xyz="0 -0.0029 0"/><mass value="0.0623"/>
      <inertia ixx="4e-06" iyy="1.5e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="br_hip_pitch" type="revolute">
    <parent link="br_hip"/><child link="br_thigh"/><origin xyz="0 -0.0236 0"/>
    <axis xyz="0 1 0"/><limit lower="-2.4" upper="3.5" effort="1.5" velocity="8"/>
  </joint>
  <link name="br_thigh">
    <inertial>
      <origin xyz="0 0 -0.0166"/><mass value="0.1279"/>
      <inertia ixx="8.2e-05" iyy="8.9e-05" izz="1.5e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.03755"/><geometry><cylinder radius="0.014" length="0.0751"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.014"/></geometry></collision>
    <visual><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 -0.0751"/><geometry><sphere radius="0.014"/></geometry></collision>
  </link>
  <joint name="br_knee" type="revolute">
    <parent link="br_thigh"/><child link="br_shin"/><origin xyz="0 0 -0.0751"/>
    <axis xyz="0 1 0"/><limit lower="-1.0" upper="3.1" effort="1.0" velocity="11"/>
  </joint>
  <link name="br_shin">
    <inertial>
      <origin xyz="0 0 -0.0202"/><mass value="0.0464"/>
      <inertia ixx="3.8e-05" iyy="3.5e-05" izz="4e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.01325 0 -0.04925" rpy="0 -0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.01325 0 -0.04925" rpy="0 -0.2628127 0"/><geometry><cylinder radius="0.008" length="0.1020025"/></geometry></collision>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.008"/></geometry></collision>
    <visual><origin xyz="0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry><material name="leg"/></visual>
    <collision><origin xyz="0.0265 0 -0.0985"/><geometry><sphere radius="0.008"/></geometry></collision>
  </link>
  <joint name="br_ankle" type="fixed">
    <parent link="br_shin"/><child link="br_foot"/><origin xyz="0.0265 0 -0.0985"/>
  </joint>
  <link name="br_foot">
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry><material name="foot"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.0103"/></geometry></collision>
  </link>
</robot>
