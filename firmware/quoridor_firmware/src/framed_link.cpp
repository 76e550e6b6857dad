#include "framed_link.h"

namespace quoridor {
namespace {

const char kBanner[] = "0 BOOT quoridor-firmware 0.3.0 protocol 1";
const uint16_t kLinkSilentMs = 3000;
const uint16_t kGuardSilentMs = 1500;

bool same(const char* a, const char* b) { return strcmp(a, b) == 0; }

}  // namespace

void FramedLink::begin() { output_.sendFrame(Line().text(kBanner)); }

void FramedLink::feed(uint8_t byte) {
  const FrameReader::Result result = reader_.feed(byte);
  if (result == FrameReader::Result::Frame) onFrame();
  if (result == FrameReader::Result::Damaged && host_has_spoken_) answer(0, Error::BadFrame);
}

void FramedLink::tick() {
  if (!host_has_spoken_) return;
  if (silent_ms_ < kLinkSilentMs) ++silent_ms_;
  if (guarded_ && silent_ms_ >= kGuardSilentMs) machine_.hold();
  if (machine_.stage() != told_stage_) {
    told_stage_ = machine_.stage();
    if (machine_.busy()) output_.sendFrame(frame("STAGE").word(nameOf(told_stage_)));
  }
  if (machine_.jobJustFinished()) {
    done_ = job_;
    output_.sendFrame(frame("DONE").field(done_));
    // A job outlives its host, so that no piece is left hanging and the camera's view is free.
    if (silent_ms_ >= kLinkSilentMs) machine_.raise(Error::LinkSilent);
  }
  if (machine_.alarm() != told_alarm_) {
    told_alarm_ = machine_.alarm();
    if (told_alarm_ != Error::None) {
      output_.sendFrame(
          frame("ALARM").field(static_cast<uint8_t>(told_alarm_)).word(nameOf(told_alarm_)));
    }
  }
  // The hand that took a piece may still be there, so homing goes on only when the host says so.
  if (machine_.turnJustEnded() || machine_.pieceJustTaken()) {
    output_.sendFrame(frame("BUTTON").field(++presses_));
  }
}

void FramedLink::onFrame() {
  host_has_spoken_ = true;
  silent_ms_ = 0;
  if (reader_.is("STOP")) {  // Short and unnumbered, so that it is quick and never stale.
    machine_.raise(Error::StopCommand);
    return answer(0, Error::None);
  }
  // Likewise. It gets no answer, which a host could take for the answer to a STOP.
  if (reader_.is("HOLD")) return machine_.hold();
  int32_t session, sequence;
  if (!reader_.number(0, 65535, session) || !reader_.number(1, 65535, sequence)) {
    return answer(0, Error::BadFrame);
  }
  onCommand(static_cast<uint16_t>(session), static_cast<uint16_t>(sequence), reader_.word());
}

void FramedLink::onCommand(uint16_t session, uint16_t sequence, const char* command) {
  const bool repeat = session_ != 0 && sequence == sequence_ && reader_.crc() == crc_;
  if (same(command, "HELLO")) {
    if (!reader_.atEnd()) return answer(sequence, Error::BadArgument);
    if (!repeat) beginSession();
    answer_ = Error::None;
  } else if (session_ == 0 || session != session_) {
    return answer(sequence, Error::WrongSession);
  } else if (!repeat && static_cast<int16_t>(sequence - sequence_) <= 0) {
    return answer(sequence, Error::OldSequence);
  }
  // A host that has been sent the stop, and speaks again, has it on its own disk by now.
  if (reported_stop_ == store_.stop() && !same(command, "HELLO")) store_.setStop(Error::None);
  sequence_ = sequence;
  crc_ = reader_.crc();
  // Questions change nothing, so a repeated one is simply answered afresh.
  if (same(command, "STATUS")) return sendStatus();
  if (same(command, "GET")) return sendValue();
  if (!repeat && !same(command, "HELLO")) answer_ = execute(command);
  answer(sequence, answer_);
}

void FramedLink::beginSession() {
  // The new host did not order the held job, and must not be able to resume it.
  if (machine_.held()) machine_.raise(Error::LinkSilent);
  session_ = store_.nextSession();
  job_ = done_ = presses_ = 0;
  guarded_ = false;
  reported_stop_ = Error::None;
  staged_ = machine_.settings();
}

Error FramedLink::execute(const char* command) {
  if (same(command, "SET")) return readSettings();
  if (same(command, "SAVE")) {
    return reader_.atEnd() ? machine_.configure(staged_) : Error::BadArgument;
  }
  if (same(command, "GUARD")) {
    if (!reader_.atEnd()) return Error::BadArgument;
    guarded_ = true;
    return Error::None;
  }
  if (same(command, "RESUME")) {
    if (!reader_.atEnd()) return Error::BadArgument;
    return machine_.resume();
  }
  const Error refusal = startJob(command);
  if (refusal == Error::None) job_ = sequence_;
  return refusal;
}

Error FramedLink::startJob(const char* command) {
  if (same(command, "MOVE")) return readMove();
  if (same(command, "SERVO")) return readServo();
  if (same(command, "HOME")) return reader_.atEnd() ? machine_.home() : Error::BadArgument;
  if (!same(command, "JOG")) return Error::UnknownCommand;
  Point target;
  return readPoint(target) && reader_.atEnd() ? machine_.jog(target) : Error::BadArgument;
}

Error FramedLink::readMove() {
  Move move;
  const char* piece = reader_.word();
  move.wall = same(piece, "wall");
  const bool exact = (move.wall || same(piece, "pawn")) && readPose(move.pick) &&
                     readPose(move.place) && readManner(move.manner) && reader_.atEnd();
  return exact ? machine_.move(move) : Error::BadArgument;
}

Error FramedLink::readServo() {
  static const char* const kNames[] = {"lift", "gripper", "rotation"};
  const char* name = reader_.word();
  int32_t units;
  if (!reader_.number(-32767, 32767, units) || !reader_.atEnd()) return Error::BadArgument;
  for (uint8_t i = 0; i < 3; ++i) {
    if (same(name, kNames[i])) {
      return machine_.moveServo(static_cast<ServoId>(i), static_cast<int16_t>(units));
    }
  }
  return Error::BadArgument;
}

Error FramedLink::readSettings() {
  Settings settings = staged_;
  do {
    const char* name = reader_.word();
    int32_t value;
    if (!reader_.number(-32767, 32767, value)) return Error::BadArgument;
    if (!settings.set(name, value)) return Error::BadSetting;
  } while (!reader_.atEnd());
  staged_ = settings;
  return Error::None;
}

bool FramedLink::readManner(Manner& manner) {
  manner = Manner::Plain;
  if (reader_.atEnd()) return true;
  const char* word = reader_.word();
  manner = same(word, "stay") ? Manner::QuickAndStay : Manner::Quick;
  return same(word, "stay") || same(word, "quick");
}

bool FramedLink::readPoint(Point& point) {
  int32_t x, y;
  if (!reader_.number(-32767, 32767, x) || !reader_.number(-32767, 32767, y)) return false;
  point = {static_cast<int16_t>(x), static_cast<int16_t>(y)};
  return true;
}

bool FramedLink::readPose(Pose& pose) {
  if (!readPoint(pose.point)) return false;
  const char* orientation = reader_.word();
  pose.vertical = same(orientation, "v");
  return pose.vertical || same(orientation, "h");
}

Line FramedLink::frame(const char* kind) const { return Line().number(session_).word(kind); }

void FramedLink::answer(uint16_t sequence, Error error) {
  if (error == Error::None) return output_.sendFrame(frame("ACK").field(sequence));
  output_.sendFrame(
      frame("NAK").field(sequence).field(static_cast<uint8_t>(error)).word(nameOf(error)));
}

// It repeats all that the events have said, so a lost event costs only time.
void FramedLink::sendStatus() {
  reported_stop_ = store_.stop();
  Line line = frame("STATUS");
  line.word(nameOf(machine_.state())).word(nameOf(machine_.stage()));
  line.field(static_cast<uint8_t>(machine_.alarm())).field(done_).field(presses_);
  const Point position = machine_.position();
  line.field(position.x).field(position.y);
  for (uint8_t i = 0; i < 3; ++i) line.field(machine_.servo(static_cast<ServoId>(i)).units());
  line.text(" :");
  if (machine_.pressed(Input::XSwitch)) line.text("x");
  if (machine_.pressed(Input::YSwitch)) line.text("y");
  if (machine_.pressed(Input::Button)) line.text("b");
  if (machine_.pressed(Input::StopButton)) line.text("s");
  if (machine_.powered()) line.text("m");
  if (machine_.mayHoldPiece()) line.text("p");
  if (store_.saving()) line.text("e");
  if (machine_.held()) line.text("h");
  if (machine_.curtainOpen()) line.text("c");
  output_.sendFrame(line);
}

void FramedLink::sendValue() {
  const char* name = reader_.word();
  int16_t value;
  if (!machine_.settings().get(name, value)) return answer(sequence_, Error::BadSetting);
  output_.sendFrame(frame("VALUE").word(name).field(value));
}

}  // namespace quoridor
