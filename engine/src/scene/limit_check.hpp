#pragma once

#include "scene/json/value_reader.hpp"
#include "scene/limits.hpp"

namespace mulli::scene {

/// An upper bound on an emitter's live particles. Its cap is often far above what its rate lets it reach.
double most_alive(const EmitterDef& def);

/// Adds up what a scene's entries would make, since one short line can ask for a million points. Each call fails at
/// the entry that passes a limit.
class SceneLimitCheck {
 public:
  explicit SceneLimitCheck(ValueReader& reader) : reader_(reader), limits_(reader.limits()) {}

  /// Counts the shape of an entry, or of a part of a compound, before it is read.
  void count_shape(const Json& owner);
  /// Counts the whole scene before any object is built. The named shapes must have been read.
  void count_ahead(bool planar);
  /// Counts the work of finding the roots of some hair. It needs the shape of the body, so it cannot be done ahead.
  /// Counts what a body makes of a shape that is short to write: the pieces of a moving mesh, and generated triangles.
  void count_solid(const Json& entry, const BodyDef& def);
  void count_roots(const Json& entry, const HairDef& def, const Shape& scalp);

 private:
  /// Calls `visit(entry, def)` for each entry of a list.
  template <class Def, class Visit>
  void each(std::string_view key, const Visit& visit) const;
  void add(const Json& entry, double amount, std::size_t Limits::*limit, std::string_view what, double& sum) const;

  void count_aggregates(bool planar) const;
  void count_cloth_and_hair() const;
  void count_matter_and_effects(bool planar) const;

  ValueReader& reader_;
  const Limits& limits_;
  double obj_elements_ = 0;
  double named_shape_uses_ = 0;
  double root_searches_ = 0;
};

}  // namespace mulli::scene
