# Serves colcon and pip alike. Under pip, scikit-build-core sets SKBUILD.
cmake_minimum_required(VERSION 3.20)
project(omnidog C CXX)

if(SKBUILD)
  include(cmake/wheel.cmake)
  declare_interfaces(tf2_msgs geometry_msgs)
  declare_interfaces(nav2_msgs nav_msgs)
  declare_interfaces(bond std_msgs)
  declare_interfaces(grid_map_msgs geometry_msgs)
  declare_interfaces(unitree_go builtin_interfaces)
endif()

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(nav_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(omnidog ${interfaces} DEPENDENCIES geometry_msgs nav_msgs std_msgs)

function(install_executable name module destination)
  configure_file(cmake/executable.in "executables/${name}" @ONLY)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/executables/${name}" DESTINATION "${destination}")
endfunction()

if(SKBUILD)
  # pip brings the Python packages and the command, and builds with a Python that it then deletes.
  set(interpreter "/usr/bin/env python3")
else()
  set(interpreter "${Python3_EXECUTABLE}")
  file(GLOB packages RELATIVE "${PROJECT_SOURCE_DIR}/src" src/*/__init__.py)
  list(TRANSFORM packages REPLACE "/.*" "")
  foreach(package IN LISTS packages)
    ament_python_install_package(${package} PACKAGE_DIR src/${package})
  endforeach()
  install_executable(omnidog dog_cli.main bin)
endif()

# Each module of a nodes/ folder that has a main() becomes an executable.
file(GLOB modules RELATIVE "${PROJECT_SOURCE_DIR}/src" CONFIGURE_DEPENDS src/*/nodes/*.py)
foreach(file IN LISTS modules)
  file(STRINGS "src/${file}" main REGEX "^def main\\(")
  if(main)
    cmake_path(GET file STEM name)
    string(REGEX REPLACE "/.*" ".nodes.${name}" module "${file}")
    install_executable(${name} ${module} lib/omnidog)
  endif()
endforeach()

install(DIRECTORY config launch DESTINATION share/omnidog PATTERN __pycache__ EXCLUDE)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
