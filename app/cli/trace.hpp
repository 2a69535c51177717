#pragma once

#include <mulli/world.hpp>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace mulli::app {

/// A CSV file of the states of a world's named bodies, particles and cloth points.
class Trace {
 public:
  /// Throws Error when the file cannot be written, as every other call does.
  Trace(const World& world, std::filesystem::path path);

  /// One row for each thing. The file ends with a whole row after every call, even one that fails.
  void write_rows(const World& world);

 private:
  struct Row {
    Target target;
    std::string cell;  ///< the name, quoted for CSV
  };

  void write(std::string_view text);

  std::filesystem::path path_;
  std::ofstream file_;
  std::uintmax_t whole_bytes_ = 0;  ///< up to the end of the last whole step
  std::vector<Row> rows_;
};

}  // namespace mulli::app
