# Builds the Mega 2560 image with Debian's AVR packages, as the Arduino IDE would:
#   cmake -DOUT=<folder> -P build_image.cmake
cmake_minimum_required(VERSION 3.16)

set(sketch "${CMAKE_CURRENT_LIST_DIR}/quoridor_firmware")
set(arduino /usr/share/arduino/hardware/arduino/avr)
set(core "${arduino}/cores/arduino")
set(image "${OUT}/quoridor_firmware")

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${OUT}/objects" RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${ARGV0}: ${failed}")
  endif()
endfunction()

# Debian's core needs DECIMAL_DIG, which its compiler does not define.
set(flags -mmcu=atmega2560 -DF_CPU=16000000L -DARDUINO=10819 -DDECIMAL_DIG=__DECIMAL_DIG__
  -Os -flto -ffunction-sections -fdata-sections "-I${core}" "-I${arduino}/variants/mega")
set(cxx avr-g++ ${flags} -std=gnu++11 -fno-exceptions -fno-threadsafe-statics)
file(GLOB sources "${sketch}/*.cpp" "${sketch}/src/*.cpp")

file(REMOVE_RECURSE "${OUT}/objects")
file(MAKE_DIRECTORY "${OUT}/objects")
run(avr-gcc ${flags} -c "${core}/wiring.c" "${core}/wiring_digital.c" "${core}/hooks.c")
run(${cxx} -w -c "${core}/main.cpp" "${core}/HardwareSerial.cpp" "${core}/HardwareSerial0.cpp"
  "${core}/Print.cpp" "${core}/abi.cpp")
run(${cxx} -Wall -Wextra -c ${sources} -x c++ -include Arduino.h "${sketch}/quoridor_firmware.ino")
file(GLOB objects "${OUT}/objects/*.o")
run(avr-gcc ${flags} -fuse-linker-plugin -Wl,--gc-sections ${objects} -o "${image}.elf")
run(avr-objcopy -O ihex -R .eeprom "${image}.elf" "${image}.hex")
file(REMOVE_RECURSE "${OUT}/objects")
