// The world refuses a bad value in any field of any kind of thing, names the field, and stays as it was.
#include "leaves.hpp"
#include "scenes.hpp"

#include <limits>

namespace mulli {
namespace {

using testing::StartsWith;

/// Sets a leaf to each invalid value in turn, and calls `attempt` with it.
struct InvalidValueSetter {
  const Field& field;
  const std::function<void()>& attempt;

  template <class T>
  void try_each(T* leaf, std::initializer_list<T> values) const {
    const T good = *leaf;
    for (const T value : values) {
      SCOPED_TRACE(testing::Message() << field.key << " = " << +value);
      *leaf = value;
      attempt();
    }
    *leaf = good;
  }

  template <class T>
  void operator()(T* number) const {
    using Type = std::numeric_limits<T>;
    if constexpr (std::is_floating_point_v<T>) {
      try_each<T>(number, {Type::quiet_NaN(), -Type::infinity(), -1e30F});
      if (!field.is(Field::kLimit)) try_each<T>(number, {Type::infinity(), 1e30F});
    } else if (!field.is(Field::kBits | Field::kUnread) && field.key != "seed") {
      try_each<T>(number, {Type::max(), field.key == "turns" ? Type::min() : static_cast<T>(-2)});
    }
  }
  void operator()(Choice choice) const {
    try_each<std::uint8_t>(choice.value, {static_cast<std::uint8_t>(choice.words.size()), 255});
  }
  void operator()(Handle handle) const { try_each(handle.generation, {*handle.generation + 2}); }
};

/// Expects each call to reject each invalid value of each leaf of `def`. Returns the number of values tried.
template <class Def>
int try_invalid_leaves(Def& def, const std::vector<std::function<void()>>& calls) {
  int attempts = 0;
  const LeafWalker walk{[&](const Field& outermost, const Field& innermost, Leaf leaf) {
    if constexpr (std::is_same_v<Def, JointDef>) {
      if (def.frames && (outermost.key == "anchor" || outermost.key == "axis")) return;  // the frames replace them
    }
    const std::function<void()> attempt = [&] {
      for (const auto& call : calls) EXPECT_THAT(error_from(call), StartsWith(std::string(outermost.key)));
      ++attempts;
    };
    std::visit(InvalidValueSetter{innermost, attempt}, leaf);
  }};
  walk(&def);
  return attempts;
}

TEST(Refusals, AnyBadValueIsNamedAndChangesNothing) {
  int attempts = 0;
  for (const SceneSource& source : version_1_files()) {
    Scene scene = load_scene(source);
    World& world = scene.world;
    WorldDef settings = world.settings();
    attempts += try_invalid_leaves(settings, {[&] { world.set(settings); }, [&] { World{settings}; }});
    for_each_list([&]<class List>(List list) {
      SCOPED_TRACE(list.key);
      auto ids = world.all<typename List::Id>();
      if (ids.size() > 8) ids.erase(ids.begin() + 4, ids.end() - 4);
      for (const auto id : ids) {
        typename List::Def def = world.get(id);
        const std::vector<std::function<void()>> calls{[&] { world.add(def); }, [&] { world.set(id, def); }};
        if constexpr (std::is_same_v<typename List::Def, AggregateDef>) def.particles.clear();
        attempts += try_invalid_leaves(def, calls);
        if constexpr (std::is_same_v<typename List::Def, JointDef>) {
          def.frames.reset();
          attempts += try_invalid_leaves(def, calls);
        }
      }
    });
    EXPECT_TRUE(write_scene(scene) == source.text);
    World untouched = load_scene(source).world;
    untouched.step();
    world.step();
    EXPECT_EQ(world.hash(), untouched.hash());
  }
  EXPECT_GT(attempts, 5000);
}

TEST(Refusals, AStaleOrNullHandleOfAnyKindChangesNothing) {
  for_each_list([&]<class List>(List list) {
    SCOPED_TRACE(list.key);
    Scene scene = load_scene(version_1_files()[list.key == "gears" ? 6 : 0]);
    World& world = scene.world;
    const auto removed = world.all<typename List::Id>().front();
    const auto def = world.get(removed);
    world.remove(removed);
    const std::string before = write_scene(scene);
    for (const auto id : {removed, typename List::Id{}, typename List::Id{1000000, 1}}) {
      const auto says_so = testing::HasSubstr(id ? "the handle is stale" : "the handle is null");
      EXPECT_FALSE(world.contains(id));
      EXPECT_THAT(error_from([&] { std::ignore = world.get(id); }), says_so);
      EXPECT_THAT(error_from([&] { world.set(id, def); }), says_so);
      EXPECT_THAT(error_from([&] { world.remove(id); }), says_so);
    }
    EXPECT_TRUE(write_scene(scene) == before);
  });
}

TEST(Refusals, AParticlesHandleFromAnotherWorldCannotReachAGrain) {
  const ParticleId foreign = World().add(ParticleDef{});
  World world;
  world.add(MatterDef{});
  EXPECT_THROW(world.remove(foreign), Error);
}

}  // namespace
}  // namespace mulli
