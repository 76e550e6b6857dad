cmake_minimum_required(VERSION 3.16)
project(quoridor_description NONE)

find_package(ament_cmake_core REQUIRED)

install(DIRECTORY urdf DESTINATION share/${PROJECT_NAME})

ament_package()
