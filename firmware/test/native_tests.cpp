// native_tests NAME runs one unit test; native_tests fuzz COUNT runs the fuzzer.
#include "fuzz.h"
#include "unit_tests.h"

int main(int count, char** arguments) {
  CHECK(count >= 2);
  if (count == 3) {
    fuzz::run(std::atol(arguments[2]));
  } else {
    unit::kTests.at(arguments[1])();
  }
}
