// The parts of the portable logic, each by itself.
#pragma once
#include <map>

#include "fake_board.h"

namespace unit {
using namespace quoridor;

inline void flush(Store& store) {
  for (int i = 0; i < 200; ++i) store.tick();
}

inline void crc_matches_the_published_check_value() { CHECK(crc16("123456789", 9) == 0x29B1); }

inline void bouncing_contact_is_one_press_and_one_release() {
  Contact contact(3, 5);
  int presses = 0, releases = 0;
  for (char level : std::string("0110110111111001110000100000000")) {
    contact.sample(level == '1');
    presses += contact.justPressed();
    releases += contact.justReleased();
  }
  CHECK(presses == 1 && releases == 1 && !contact.pressed());
}

inline void gantry_lands_exactly_and_keeps_to_the_line() {
  FakeBoard board;
  Settings settings;
  Gantry gantry(board, settings);
  gantry.setPosition({-30, 30});
  for (Point to : {Point{-31, 30}, {-20000, 19999}, {-20000, 7}, {-3, 2000}, {-3, 2000}}) {
    const Point from = gantry.position();
    const long dx = to.x - from.x, dy = to.y - from.y;
    for (gantry.moveTo(to, 4000); gantry.moving(); board.run(gantry, 1)) {
      const long off_line = (board.x - from.x) * dy - (board.y - from.y) * dx;
      CHECK(std::labs(off_line) <= std::max(std::labs(dx), std::labs(dy)));
    }
    CHECK(board.x == to.x && board.y == to.y);
  }
}

inline void gantry_speeds_up_and_slows_down() {
  FakeBoard board;
  Settings settings;
  Gantry gantry(board, settings);
  std::string steps_per_20_ms;
  for (gantry.moveTo({-1000, 0}, 1400); gantry.moving(); board.motions = 0) {
    board.run(gantry, 20);
    steps_per_20_ms += static_cast<char>(board.motions);
  }
  CHECK(steps_per_20_ms.front() <= 11);
  CHECK(*std::max_element(steps_per_20_ms.begin(), steps_per_20_ms.end()) == 28);
  CHECK(steps_per_20_ms[steps_per_20_ms.size() - 2] <= 15);
}

inline void servo_is_silent_until_told_and_then_ramps() {
  FakeBoard board;
  Settings settings;
  Servo servo(board, settings, &Settings::lift_pin);
  servo.onFrame();
  CHECK(board.motions == 0 && servo.units() == -1);
  for (servo.moveTo(0); servo.moving();) servo.onFrame();
  CHECK(board.pulse == 2 * 544);
  int frames = 0;
  for (servo.moveTo(180); servo.moving(); ++frames) servo.onFrame();
  CHECK(board.pulse == 2 * 2400 && frames == 91 && servo.units() == 180);
}

inline void settings_with_any_bit_flipped_are_not_loaded() {
  FakeBoard board;
  Settings saved, loaded;
  saved.lift_up = 140;
  Store store(board);
  CHECK(!store.load(loaded));
  store.save(saved);
  flush(store);
  CHECK(Store(board).load(loaded) && loaded.lift_up == 140);
  int bits = 0;
  for (size_t address = 0; address < board.eeprom.size(); ++address) {
    for (int bit = 1; bit < 256 && board.wear[address]; bit *= 2, ++bits) {
      board.eeprom[address] ^= bit;
      CHECK(!Store(board).load(loaded));
      board.eeprom[address] ^= bit;
    }
  }
  CHECK(bits > 500);
}

inline void save_cut_short_gives_old_settings_or_new_or_none() {
  Settings old_settings, new_settings;
  new_settings.lift_up = 140;
  new_settings.y_offset = 150;
  for (int ticks = 0; ticks < 8; ++ticks) {
    FakeBoard board;
    Store store(board);
    store.save(old_settings);
    flush(store);
    store.save(new_settings);
    for (int i = 0; i < ticks; ++i) store.tick();
    Settings loaded;
    const bool intact = Store(board).load(loaded);
    CHECK(intact || (ticks > 0 && ticks < 4));
    CHECK((loaded.lift_up == 140) == (loaded.y_offset == 150));
  }
}

inline void posture_outlives_a_reset_and_spreads_its_wear() {
  FakeBoard board;
  Settings settings;
  Store store(board);
  for (int i = 1; i <= 1280; ++i) {
    store.setPosture(static_cast<Posture>(i % 3));
    store.tick();
    Store after_reset(board);
    after_reset.load(settings);
    CHECK(after_reset.posture() == store.posture());
  }
  CHECK(*std::max_element(board.wear.begin(), board.wear.end()) == 10);
}

inline void full_output_queue_drops_whole_lines() {
  FakeBoard board;
  Output output(board);
  for (int i = 0; i < 100; ++i) output.sendFrame(Line().text("1 DONE").field(-32768));
  output.tick();
  std::string line = framed("1 DONE -32768"), expected;
  line.insert(line.size() - 1, "\r");
  while (expected.size() + line.size() < 256) expected += line;
  CHECK(board.out == expected);
}

#define TEST(name) \
  { #name, name }
const std::map<std::string, void (*)()> kTests = {
    TEST(crc_matches_the_published_check_value),
    TEST(bouncing_contact_is_one_press_and_one_release),
    TEST(gantry_lands_exactly_and_keeps_to_the_line),
    TEST(gantry_speeds_up_and_slows_down),
    TEST(servo_is_silent_until_told_and_then_ramps),
    TEST(settings_with_any_bit_flipped_are_not_loaded),
    TEST(save_cut_short_gives_old_settings_or_new_or_none),
    TEST(posture_outlives_a_reset_and_spreads_its_wear),
    TEST(full_output_queue_drops_whole_lines),
};

}  // namespace unit
