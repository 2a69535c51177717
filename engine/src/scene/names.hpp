#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

namespace mulli::scene {

inline constexpr int kFormatVersion = 1;

/// Hands out each name once.
class UniqueNames {
 public:
  /// The name itself when it is free or empty, else the first free one of "name 2", "name 3" and so on.
  std::string take(const std::string& name) {
    if (name.empty() || taken_.insert(name).second) return name;
    int& last = last_number_.try_emplace(name, 1).first->second;
    while (true) {
      std::string numbered = name + " " + std::to_string(++last);
      if (taken_.insert(numbered).second) return numbered;
    }
  }

 private:
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, int> last_number_;
};

}  // namespace mulli::scene
