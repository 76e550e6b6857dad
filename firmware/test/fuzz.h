// Feeds mutated commands to a firmware that is homed and ready to move. A second, plainer
// reading of each input says whether it happens to be a proper command; only those may move it.
#pragma once
#include <cstring>
#include <random>
#include <sstream>
#include <unordered_set>
#include <vector>

#include "fake_board.h"

namespace fuzz {

inline std::vector<std::string> everyTextCommand() {
  std::vector<std::string> squares, commands;
  std::vector<std::pair<std::string, std::string>> walls;
  for (int i = 0; i < 100; ++i) {
    const std::string position = "<" + std::to_string(i) + ">";
    const bool on_board = i / 10 < 8 && i % 10 < 8;
    if (i / 10 < 9 && i % 10 < 9) squares.push_back(position);
    if (on_board || i % 10 == 8) walls.push_back({position, "<HORIZONTAL>"});
    if (on_board) walls.push_back({position, "<VERTICAL>"});
  }
  for (auto& a : squares) {
    for (auto& b : squares) commands.push_back(a + b + "<PLAYER>");
  }
  for (auto& a : walls) {
    for (auto& b : walls) commands.push_back(a.first + b.first + "<WALL>" + a.second + b.second);
  }
  return commands;
}

inline std::string withoutLineEnds(std::string text) {
  text.erase(0, text.find_first_not_of("\r\n"));
  for (char end : {'\n', '\r'}) {
    if (!text.empty() && text.back() == end) text.pop_back();
  }
  return text;
}

inline bool isJob(const std::string& payload) {
  std::istringstream in(payload);
  auto number = [&](long least, long most) {
    long value;
    return in >> value && value >= least && value <= most;
  };
  auto word = [&](const std::string& choices) {
    std::string text;
    return in >> text && (" " + choices + " ").find(" " + text + " ") != std::string::npos;
  };
  auto point = [&] { return number(-3150, -30) && number(30, 3050); };
  std::string command, more;
  if (!number(1, 1) || !number(2, 32768) || !(in >> command)) return false;
  const bool whole =
      command == "HOME" || (command == "JOG" && point()) ||
      (command == "SERVO" && word("lift gripper rotation") && number(0, 180)) ||
      (command == "MOVE" && word("pawn wall") && point() && word("h v") && point() && word("h v"));
  return whole && !(in >> more);
}

inline bool holdsJobFrame(std::string input) {
  std::replace(input.begin(), input.end(), '\r', '\n');
  for (size_t at = input.find('@'); at != std::string::npos; at = input.find('@', at + 1)) {
    const std::string payload = input.substr(at + 1, input.find('*', at) - at - 1);
    const std::string frame = framed(payload);
    if (input.compare(at, frame.size(), frame) == 0 && isJob(payload)) return true;
  }
  return false;
}

inline std::string mutated(std::string text, std::mt19937& random) {
  static const char* const kPieces[] = {"<",     ">",      "@",        "*",   " ",  "-",
                                        "0",     "9",      "8",        "\r",  "\n", "99999999999",
                                        "65536", "<WALL>", "<PLAYER>", "HOME"};
  for (int edits = 1 + random() % 3; edits > 0; --edits) {
    const size_t at = random() % (text.size() + 1);
    switch (random() % 8) {
      case 0:
        text.erase(at, 1 + random() % 3);
        break;
      case 1:
        text.resize(at);
        break;
      case 2:
        text[at] = at < text.size() ? text[at] ^ 1 << random() % 8 : 0;
        break;
      case 3:
        text.insert(at, text.substr(random() % (text.size() + 1), random() % 40));
        break;
      case 4:
        text.insert(at, 1 + (random() % 8 ? 0 : random() % 300), random());
        break;
      case 5:
        std::generate_n(text.begin(), at, [&] { return random(); });
        break;
      default:
        text.insert(at, kPieces[random() % 16]);
    }
  }
  return text;
}

inline void run(long count) {
  using quoridor::Firmware;
  FakeBoard board;
  quoridor::Settings settings;
  settings.legacy_host = 1;
  quoridor::Store store(board);
  store.save(settings);
  for (int i = 0; i < 200; ++i) store.tick();

  // Each input starts from one of two snapshots: armed for text, or in framed session 1.
  Firmware firmware(board);
  char snapshots[2][sizeof firmware];
  firmware.begin();
  board.run(firmware, 6000);
  for (bool pressed : {true, false}) {
    board.button = pressed;
    board.run(firmware, 50);
  }
  std::memcpy(snapshots[0], static_cast<void*>(&firmware), sizeof firmware);
  board.in = framed("0 1 HELLO");
  board.run(firmware, 50);
  std::memcpy(snapshots[1], static_cast<void*>(&firmware), sizeof firmware);

  const std::vector<std::string> texts = everyTextCommand();
  const std::unordered_set<std::string> proper_texts(texts.begin(), texts.end());
  const char* const kPayloads[] = {"1 2 MOVE wall -103 180 h -1916 1388 v",
                                   "1 300 MOVE pawn -3150 30 h -30 3050 h",
                                   "1 2 JOG -500 500",
                                   "1 2 SERVO lift 100",
                                   "1 2 HOME",
                                   "1 2 SET lift_up 140 x_span 2700",
                                   "1 2 GET lift_up",
                                   "STOP"};
  std::mt19937 random(1);
  long malformed = 0, obeyed[2] = {};
  while (malformed < count) {
    const int kind = random() % 3;  // text, a damaged frame, or nonsense under a right CRC
    const std::string payload = kPayloads[random() % 8];
    board.in = kind == 0   ? mutated(texts[random() % texts.size()], random)
               : kind == 1 ? mutated(framed(payload), random)
                           : framed(mutated(payload, random));
    std::memcpy(static_cast<void*>(&firmware), snapshots[kind != 0], sizeof firmware);
    board.read = board.motions = board.timer = 0;
    board.x = -30, board.y = 30;
    board.out.clear();
    const int wait_ms = random() % 500 == 0 ? 1100 : kind == 0 ? 56 : 22;
    board.run(firmware, static_cast<int>(board.in.size()) / 8 + wait_ms);

    const bool proper =
        kind == 0 ? proper_texts.count(withoutLineEnds(board.in)) : holdsJobFrame(board.in);
    if (!proper && board.motions) std::fprintf(stderr, "moved by: %s\n", board.in.c_str());
    CHECK(proper || board.motions == 0);
    malformed += !proper;
    obeyed[kind != 0] += board.motions > 0;
  }
  std::printf("%ld %ld %ld\n", malformed, obeyed[0], obeyed[1]);
}

}  // namespace fuzz
