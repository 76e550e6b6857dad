// The framed protocol of docs/protocol.md.
#pragma once
#include "frame_reader.h"
#include "machine.h"

namespace quoridor {

class FramedLink {
 public:
  FramedLink(Machine& machine, Store& store, Output& output)
      : machine_(machine), store_(store), output_(output) {}

  void begin();
  void feed(uint8_t byte);
  void tick();

  bool hostHasSpoken() const { return host_has_spoken_; }

 private:
  void onFrame();
  void onCommand(uint16_t session, uint16_t sequence, const char* command);
  void beginSession();
  Error execute(const char* command);
  Error startJob(const char* command);
  Error readMove();
  Error readServo();
  Error readSettings();
  bool readManner(Manner& manner);
  bool readPoint(Point& point);
  bool readPose(Pose& pose);

  Line frame(const char* kind) const;
  void answer(uint16_t sequence, Error error);
  void sendStatus();
  void sendValue();

  Machine& machine_;
  Store& store_;
  Output& output_;
  FrameReader reader_;
  Settings staged_;

  bool host_has_spoken_ = false;
  bool guarded_ = false;  // This session's host watches for hands, so its silence holds a job.
  Error reported_stop_ = Error::None;  // In the last status.
  uint16_t silent_ms_ = 0;
  uint16_t session_ = 0;
  // The last command, and its answer, which a repeat of it gets again.
  uint16_t sequence_ = 0, crc_ = 0;
  Error answer_ = Error::None;
  // Sequence numbers of the commands that started the latest job, and the latest finished one.
  uint16_t job_ = 0, done_ = 0;
  uint8_t presses_ = 0;
  Stage told_stage_ = Stage::Idle;
  Error told_alarm_ = Error::None;
};

}  // namespace quoridor
