# Builds interfaces against ROS 2 as it comes in wheels.

set(Python3_EXECUTABLE "${Python_EXECUTABLE}")
set(PYTHON_INSTALL_DIR "${SKBUILD_PLATLIB_DIR}")
set(BUILD_TESTING OFF CACHE BOOL "")

# Under pip's build isolation, the prefix that holds ROS is not sys.prefix.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
    "import ament_package, pathlib; print(pathlib.Path(ament_package.__file__).parents[4], end='')"
  OUTPUT_VARIABLE ros_prefix
  RESULT_VARIABLE ros_missing
  ERROR_QUIET)
if(ros_missing)
  message(FATAL_ERROR
    "ROS 2 has wheels for Linux x86-64 only. Install ROS 2 and build with colcon: see docs/ros.md.")
endif()
if(NOT "$ENV{ROS_DISTRO}" STREQUAL "")
  message(FATAL_ERROR
    "ROS 2 $ENV{ROS_DISTRO} is sourced, and pip would mix a second ROS into it. "
    "Build with colcon (docs/ros.md), or install from a shell without ROS.")
endif()
set(ENV{AMENT_PREFIX_PATH} "${ros_prefix}")
list(PREPEND CMAKE_PREFIX_PATH "${ros_prefix}")

# The message wheels export include folders of the machine that built them; so would this one.
function(drop_missing_includes)
  get_directory_property(targets IMPORTED_TARGETS)
  list(APPEND targets ${PROJECT_NAME}__rosidl_generator_py)
  list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
  foreach(target IN LISTS targets)
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders)
      list(FILTER folders EXCLUDE REGEX "^/opt/python/|/numpy/")
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL drop_missing_includes)

# Stands in for a message package that has no wheel. The same names and fields give the same hashes.
function(declare_interfaces name dependency)
  include(ExternalProject)
  set(declared "${PROJECT_SOURCE_DIR}/cmake/interfaces")
  set(staging "${PROJECT_BINARY_DIR}/${name}_staging")
  file(COPY "${declared}/${name}/" DESTINATION "${staging}/source")
  foreach(file CMakeLists.txt package.xml)
    configure_file("${declared}/${file}.in" "${staging}/source/${file}" @ONLY)
  endforeach()
  ExternalProject_Add(${name}
    SOURCE_DIR "${staging}/source"
    CMAKE_ARGS
      "-DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
      "-DCMAKE_INSTALL_PREFIX=${staging}/data"
      "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
      "-DPython_EXECUTABLE=${Python_EXECUTABLE}"
      "-DSKBUILD_PLATLIB_DIR=${staging}/python")
  install(DIRECTORY "${staging}/data/" DESTINATION .)
  install(DIRECTORY "${staging}/python/${name}" DESTINATION "${SKBUILD_PLATLIB_DIR}")
endfunction()
