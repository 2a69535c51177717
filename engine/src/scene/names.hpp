#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

namespace mulli::scene {

inline constexpr int kFormatVersion = 1;

/// Hands out each name once.
class UniqueNames {
 public:
  /// The name itself when it is free or empty, else the first free one of "name 2", "name 3" and so on. A
  /// number that the name already ends in is replaced, so a copy of "box 2" is "box 3".
  std::string take(const std::string& name) {
    if (name.empty() || taken_.insert(name).second) return name;
    const std::size_t space = name.find_last_not_of("0123456789");
    const bool has_number = space != std::string::npos && space > 0 && space + 1 < name.size() && name[space] == ' ';
    const std::string stem = has_number ? name.substr(0, space) : name;
    int& last = last_number_.try_emplace(stem, 1).first->second;
    while (true) {
      std::string numbered = stem + " " + std::to_string(++last);
      if (taken_.insert(numbered).second) return numbered;
    }
  }

 private:
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, int> last_number_;
};

}  // namespace mulli::scene
