<?xml version="1.0" encoding="UTF-8"?>
<!-- The type objects of Fast DDS 3 crash Cyclone DDS 0.10, which Unitree uses. ROS needs none. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="omnidog" is_default_profile="true">
    <rtps>
      <propertiesPolicy>
        <properties>
          <property><name>fastdds.type_propagation</name><value>disabled</value></property>
        </properties>
      </propertiesPolicy>
    </rtps>
  </participant>
</profiles>
