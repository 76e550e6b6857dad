cmake_minimum_required(VERSION 3.18)
project(quoridor_solver CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
# CMake does not look where pip puts pybind11.
execute_process(COMMAND "${Python3_EXECUTABLE}" -m pybind11 --cmakedir
  OUTPUT_VARIABLE pip_pybind11 OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 CONFIG REQUIRED HINTS "${pip_pybind11}")
find_package(Threads REQUIRED)

pybind11_add_module(_native NO_EXTRAS
  cpp/bindings.cpp cpp/endgame.cpp cpp/engine.cpp cpp/kernels.cpp cpp/network.cpp
  cpp/retrograde.cpp cpp/rules.cpp cpp/search.cpp)
target_compile_options(_native PRIVATE -Wall -Wextra)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(_native PRIVATE -mpopcnt)  # In every such processor since about 2008.
endif()
target_link_libraries(_native PRIVATE Threads::Threads)
set_source_files_properties(cpp/bindings.cpp PROPERTIES COMPILE_OPTIONS -O1)

if(SKBUILD)  # pip is building it, perhaps with no ROS: see pyproject.toml.
  install(TARGETS _native DESTINATION ${PROJECT_NAME})
  return()
endif()

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
ament_python_install_package(${PROJECT_NAME})
install(TARGETS _native DESTINATION "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}")
install(PROGRAMS scripts/solver_node scripts/coach_node DESTINATION lib/${PROJECT_NAME})

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(solver_tests test TIMEOUT 600)
endif()

ament_package()
