#include "models/writing/glb_export.hpp"

#include "models/writing/glb_bodies.hpp"
#include "models/writing/glb_joints.hpp"

#include <fmt/core.h>
#include <mulli/internal/replace_file.hpp>

namespace mulli::app {
namespace {

constexpr std::size_t kMostPoses = 8'000'000;  ///< 224 MB

std::vector<std::string> kinds_left_out(const Scene& scene) {
  std::vector<std::string> warnings;
  for_each_list([&]<class List>(List list) {
    using Id = typename List::Id;
    constexpr bool kWritten = std::is_same_v<Id, BodyId> || std::is_same_v<Id, JointId> || std::is_same_v<Id, LinkId>;
    if (!kWritten && !scene.world.all<Id>().empty())
      warnings.push_back(fmt::format("glTF has no place for the scene's {}", list.key));
  });
  if (!scene.info.controls.empty()) warnings.emplace_back("glTF has no place for the scene's controls");
  if (!scene.info.rules.empty())
    warnings.emplace_back("glTF has no place for the scene's rules, or for what they spawn");
  return warnings;
}

}  // namespace

struct GlbExport::Contents {
  /// The poses of one body in each frame.
  struct Track {
    BodyDef last;
    std::size_t node = 0;
    std::vector<float> positions;  ///< m
    std::vector<float> rotations;

    /// Of the two quaternions for a rotation, it takes the one nearer to the last, so that a player turns the short
    /// way.
    void add(const BodyDef& now) {
      const glm::quat turn = glm::normalize(glm::dot(now.rotation, last.rotation) < 0 ? -now.rotation : now.rotation);
      const glm::vec3 place(now.position);
      positions.insert(positions.end(), {place.x, place.y, place.z});
      rotations.insert(rotations.end(), {turn.x, turn.y, turn.z, turn.w});
      last.position = now.position;
      last.rotation = turn;
    }
  };

  GlbWriter writer;
  std::vector<std::string> warnings;
  double start = 0;          ///< the world's time at the first frame, s
  std::vector<float> times;  ///< s
  std::map<BodyId, Track> tracks;
};

GlbExport::GlbExport(const Scene& scene) : contents_(std::make_unique<Contents>()) {
  const World& world = scene.world;
  if (world.all<BodyId>().empty()) throw Error("the scene has no rigid body to export");
  GlbWriter& writer = contents_->writer;
  const std::map<BodyId, std::size_t> nodes = write_glb_bodies(writer, world);
  contents_->warnings = kinds_left_out(scene);
  std::ranges::move(write_glb_joints(writer, world, nodes), std::back_inserter(contents_->warnings));
  writer.root["asset"]["extras"]["mulli"] = extras_of(world.settings());
  for (const auto& [id, node] : nodes) {
    if (const BodyDef body = world.get_shared(id); body.type != BodyType::Static) contents_->tracks[id] = {body, node};
  }
  contents_->start = world.time();
  add_frame(world);
}

GlbExport::~GlbExport() = default;

// A body that has been removed stays where it was.
void GlbExport::add_frame(const World& world) {
  contents_->times.push_back(static_cast<float>(world.time() - contents_->start));
  if (contents_->times.size() * std::max<std::size_t>(contents_->tracks.size(), 1) > kMostPoses)
    throw Error(
        fmt::format("an animation holds at most {} poses, which is its frames times its moving bodies", kMostPoses));
  for (auto& [id, track] : contents_->tracks) track.add(world.contains(id) ? world.get_shared(id) : track.last);
}

void GlbExport::save(const std::filesystem::path& file) {
  GlbWriter& writer = contents_->writer;
  if (contents_->times.size() > 1 && !contents_->tracks.empty()) {
    GltfJson animation{{"name", "run"}};
    const std::size_t times = writer.accessor(contents_->times, 1, 0);
    const auto add_channel = [&](std::size_t node, const char* path, std::size_t values) {
      animation["channels"].push_back(
          {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
      animation["samplers"].push_back({{"input", times}, {"output", values}});
    };
    for (const auto& [id, track] : contents_->tracks) {
      add_channel(track.node, "translation", writer.accessor(track.positions, 3, 0));
      add_channel(track.node, "rotation", writer.accessor(track.rotations, 4, 0));
    }
    writer.root["animations"][0] = std::move(animation);
  }
  internal::replace_file(file, writer.bytes());
}

const std::vector<std::string>& GlbExport::warnings() const { return contents_->warnings; }

}  // namespace mulli::app
