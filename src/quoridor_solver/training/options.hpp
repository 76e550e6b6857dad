// The trainer's `name=value` arguments.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace quoridor {

class Options {
 public:
  std::vector<std::string> files;  // the arguments without a name

  Options(int count, char** words) {
    for (const std::string& word : std::vector<std::string>(words, words + count)) {
      const size_t equals = word.find('=');
      if (equals == std::string::npos) {
        files.push_back(word);
      } else {
        values_[word.substr(0, equals)] = word.substr(equals + 1);
      }
    }
  }

  std::string text(const std::string& name, const std::string& fallback = "") {
    const auto found = values_.extract(name);
    return found ? found.mapped() : fallback;
  }

  double number(const std::string& name, double fallback) {
    return values_.count(name) ? std::stod(text(name)) : fallback;
  }

  void refuse_the_rest() const {
    if (!values_.empty()) throw std::invalid_argument("unknown option " + values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace quoridor
