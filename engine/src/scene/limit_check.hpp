#pragma once

#include "scene/json/value_reader.hpp"
#include "scene/limits.hpp"

namespace mulli::scene {

/// Adds up what a scene's entries would make, since one short line can ask for a million points. Each call fails at
/// the entry that passes a limit.
class SceneLimitCheck {
 public:
  explicit SceneLimitCheck(ValueReader& reader) : reader_(reader), limits_(reader.limits()) {}

  /// Counts the whole scene before any of it is built.
  void count_ahead(bool planar);
  /// This has to wait for the body.
  void count_roots(const Json& entry, const HairDef& def, const Shape& scalp);

 private:
  /// Calls `visit(entry, def)` for each entry of a list.
  template <class Def, class Visit>
  void each(std::string_view key, const Visit& visit) const;
  void add(const Json& entry, double amount, std::size_t Limits::*limit, std::string_view what, double& sum) const;

  void count_obj_files(const Json& owner, double& sum) const;
  void count_aggregates(bool planar) const;
  void count_cloth_and_hair() const;
  void count_matter_and_effects(bool planar) const;

  ValueReader& reader_;
  const Limits& limits_;
  double root_searches_ = 0;
};

}  // namespace mulli::scene
