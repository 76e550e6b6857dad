cmake_minimum_required(VERSION 3.16)
project(quoridor_bringup NONE)

find_package(ament_cmake_core REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(ament_cmake_test REQUIRED)  # It defines BUILD_TESTING.

ament_python_install_package(${PROJECT_NAME})
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
# For the PATH, and for `ros2 run quoridor_bringup quoridor`.
install(PROGRAMS scripts/quoridor DESTINATION bin)
install(PROGRAMS scripts/quoridor DESTINATION lib/${PROJECT_NAME})

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(bringup_tests test TIMEOUT 300)
endif()

ament_package()
