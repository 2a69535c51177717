#include "cli/trace.hpp"

#include "document/edit/things.hpp"
#include "measure/csv.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <iterator>
#include <system_error>

namespace mulli::app {

Trace::Trace(const World& world, std::filesystem::path path, bool for_spreadsheet) : file_(std::move(path)) {
  const auto written = [&](const std::string& name) {
    std::string safe = escape_spreadsheet_formulas(name);
    if (for_spreadsheet) return safe;
    if (safe != name && !formula_like_) formula_like_ = name;
    return name;
  };
  const auto add_named = [&](const auto& ids) {
    for (const auto id : ids) {
      if (const std::string name = world.get(id).name; !name.empty()) rows_.push_back({id, csv_cell(written(name))});
    }
  };
  add_named(world.all<BodyId>());
  add_named(world.all<ParticleId>());
  for (const ClothId id : world.all<ClothId>()) {
    const ClothDef cloth = world.get(id);
    if (cloth.name.empty()) continue;
    const std::string stem = written(cloth.name);
    const glm::uvec2 size(cloth.resolution);
    for (std::uint32_t index = 0; index < size.x * size.y; ++index) {
      const std::string name = fmt::format("{}/{}/{}", stem, index % size.x, index / size.x);
      rows_.push_back({ClothPoint{id, index}, csv_cell(name)});
    }
  }
  if (for_spreadsheet) file_.write(kByteOrderMark);
  file_.write("step,time,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n");
}

void Trace::write_rows(const World& world) {
  fmt::memory_buffer text;
  for (const Row& row : rows_) {
    if (!contains(world, owner(row.target))) continue;
    const BodyId* body = std::get_if<BodyId>(&row.target);
    const glm::dvec3 p = world.position(row.target);
    const glm::quat q = body != nullptr ? world.rotation(*body) : kNoRotation;
    const glm::vec3 v = world.velocity(row.target);
    const glm::vec3 w = body != nullptr ? world.angular_velocity(*body) : glm::vec3(0);
    fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", world.step_count(),
                   world.time(), row.cell, p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z);
  }
  file_.write({text.data(), text.size()});
}

void TraceFile::write(std::string_view text) {
  if (file_ << text << std::flush) {
    whole_bytes_ += text.size();
    return;
  }
  const std::string cause = std::generic_category().message(errno);
  std::error_code not_a_file;
  if (file_.is_open()) {
    file_.close();
    std::filesystem::resize_file(path_, whole_bytes_, not_a_file);
  }
  throw Error(path_.string() + ": cannot write the trace: " + cause);
}

}  // namespace mulli::app
