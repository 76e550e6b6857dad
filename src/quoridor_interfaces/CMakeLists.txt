cmake_minimum_required(VERSION 3.16)
project(quoridor_interfaces)

# All that is installed is generated, and linking it file by file takes longer than compiling it.
set(AMENT_CMAKE_SYMLINK_INSTALL OFF CACHE BOOL "" FORCE)
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES std_msgs)

# It saves a third of the time. Generated files need not fit together, so it is for known generators.
option(QUORIDOR_UNITY_BUILD "Compile each library of generated code as one file" OFF)
if(QUORIDOR_UNITY_BUILD)
  foreach(library typesupport_c typesupport_cpp typesupport_fastrtps_c typesupport_fastrtps_cpp
      typesupport_introspection_c generator_py)
    set_target_properties(${PROJECT_NAME}__rosidl_${library}
      PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${PROJECT_NAME}__rosidl_${library} PRIVATE -Wno-redundant-decls)
  endforeach()
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
