cmake_minimum_required(VERSION 3.20)
project(tf2_msgs C CXX)

include(../wheel.cmake)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)

rosidl_generate_interfaces(tf2_msgs msg/TFMessage.msg DEPENDENCIES geometry_msgs)

ament_package()
