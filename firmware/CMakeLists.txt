cmake_minimum_required(VERSION 3.16)
project(quoridor_firmware CXX)

find_package(ament_cmake REQUIRED)

set(CMAKE_CXX_STANDARD 17)
add_compile_options(-O2 -Wall -Wextra)
file(GLOB logic CONFIGURE_DEPENDS quoridor_firmware/src/*.cpp)
file(GLOB_RECURSE sketch CONFIGURE_DEPENDS quoridor_firmware/*)

add_library(rig OBJECT rig/rig.cpp rig/exports.cpp)
set_target_properties(rig PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(host_rig MODULE rig/host_rig.cpp ${logic} $<TARGET_OBJECTS:rig>)
target_include_directories(host_rig PRIVATE quoridor_firmware/src)
set_target_properties(host_rig PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS host_rig DESTINATION lib/${PROJECT_NAME})
install(DIRECTORY quoridor_firmware DESTINATION share/${PROJECT_NAME})
install(FILES build_image.cmake DESTINATION share/${PROJECT_NAME})

set(arduino_h /usr/share/arduino/hardware/arduino/avr/cores/arduino/Arduino.h)
set(avr_libc_h /usr/lib/avr/include/avr/io.h)
# Only so that installing one of these packages makes the next build look again.
file(GLOB tools CONFIGURE_DEPENDS
  /usr/bin/avr-g++ ${arduino_h} ${avr_libc_h} /usr/include/simavr/sim_avr.h)

find_program(AVR_CXX avr-g++)
if(AVR_CXX AND EXISTS ${arduino_h} AND EXISTS ${avr_libc_h})
  set(image ${CMAKE_CURRENT_BINARY_DIR}/image/quoridor_firmware)
  add_custom_command(OUTPUT ${image}.hex ${image}.elf
    COMMAND ${CMAKE_COMMAND} -DOUT=${CMAKE_CURRENT_BINARY_DIR}/image
      -P ${CMAKE_CURRENT_SOURCE_DIR}/build_image.cmake
    DEPENDS ${sketch} build_image.cmake VERBATIM)
  add_custom_target(image ALL DEPENDS ${image}.hex)
  install(FILES ${image}.hex ${image}.elf DESTINATION share/${PROJECT_NAME}/image)
else()
  message(STATUS "No image: it needs gcc-avr, avr-libc and arduino-core-avr")
endif()

find_library(SIMAVR simavr)
find_path(SIMAVR_INCLUDE simavr/sim_avr.h)
if(SIMAVR AND SIMAVR_INCLUDE)
  add_library(simavr_rig MODULE rig/simavr_rig.cpp $<TARGET_OBJECTS:rig>)
  target_include_directories(simavr_rig SYSTEM PRIVATE ${SIMAVR_INCLUDE} ${SIMAVR_INCLUDE}/simavr)
  target_link_libraries(simavr_rig PRIVATE ${SIMAVR})
  install(TARGETS simavr_rig DESTINATION lib/${PROJECT_NAME})
else()
  message(STATUS "No emulator: it needs libsimavr-dev and libelf-dev")
endif()

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(portable_logic test TIMEOUT 600)
endif()

ament_package()
