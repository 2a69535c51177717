#include "geometry/geometry.hpp"

#include <mulli/error.hpp>
#include <mulli/internal/solids.hpp>

#include "geometry/mass.hpp"
#include "geometry/part_context.hpp"
#include "geometry/solids/decomposition.hpp"
#include "geometry/solids/generated.hpp"

#include <fmt/core.h>

#include <list>
#include <mutex>
#include <utility>

namespace mulli {

struct MovingGeometry {
  std::mutex building;
  std::unique_ptr<const Geometry> geometry;
};

namespace {

/// What parts point to. The elements of a list stay where they are, even when the list is moved.
struct PartStorage {
  std::list<ConvexHull> hulls;
  std::list<PartMaterial> materials;
};

/// The ranges are those of a body's own values.
void check_optional(const std::string& part, const char* name, std::optional<float> value, float low, float high) {
  if (!value || (*value >= low && *value <= high)) return;
  throw Error(fmt::format("{}.{}", part, name),
              fmt::format("must be from {:g} to {:g}, but is {:.7g}", low, high, *value));
}

Part make_compound_part(const CompoundPart& given, const std::string& field, PartStorage& storage) {
  if (!(glm::length(given.position) <= kLongestShape)) {
    throw Error(field + ".position", fmt::format("must be within {} m of the origin", kLongestShape));
  }
  if (const float size = glm::length(given.rotation); !std::isfinite(size) || size < 1e-6F) {
    throw Error(field + ".rotation", "must be a finite quaternion other than zero");
  }
  check_optional(field, "density", given.density, 1e-6F, 1e9F);
  check_optional(field, "friction", given.friction, 0, 1000);
  check_optional(field, "restitution", given.restitution, 0, 1);
  check_optional(field, "rolling_resistance", given.rolling_resistance, 0, 1000);

  PartContext context{field + ".shape", storage.hulls};
  Part part = std::visit([&](const auto& shape) { return make_part(shape, context); }, given.shape);
  part.pose = Pose{given.position, glm::normalize(given.rotation)} * part.pose;
  if (given.friction || given.restitution || given.rolling_resistance ||
      (given.groups & given.collides_with) != kAllGroups) {
    storage.materials.push_back(
        {given.friction, given.restitution, given.rolling_resistance, given.groups, given.collides_with});
    part.material = &storage.materials.back();
  }
  return part;
}

/// Finds the centre of mass and the inertia, and moves the origin of the parts to that centre.
void finish_parts(Geometry& geometry, const MassProperties& whole, PartStorage storage) {
  if (!storage.hulls.empty() || !storage.materials.empty())
    geometry.storage = std::make_shared<const PartStorage>(std::move(storage));
  const PrincipalInertia inertia = principal_inertia(whole.covariance);
  geometry.centre = whole.centroid;
  geometry.gyration = inertia.gyration;
  geometry.principal_axes = inertia.axes;
  geometry.inner_radius = kUnlimited;
  for (Part& part : geometry.parts) {
    part.pose.position -= geometry.centre;
    geometry.inner_radius = glm::min(geometry.inner_radius, part.convex.inner_radius);
    geometry.outer_radius = glm::max(geometry.outer_radius, glm::length(part.pose.position) + part.convex.outer_radius);
  }
}

double volume_of(const Part& part) { return kind_of(part.convex).mass(part.convex).volume; }

template <class ConvexDef>
requires std::is_assignable_v<ConvexShape&, ConvexDef>
void prepare(Geometry& geometry, const ConvexDef& shape, float /*density*/) {
  PartStorage storage;
  PartContext context{"shape", storage.hulls};
  geometry.parts = {make_part(shape, context)};
  geometry.volume = static_cast<float>(volume_of(geometry.parts[0]));
  finish_parts(geometry, mass_properties(geometry.parts, std::array{1.0}), std::move(storage));
}

void prepare(Geometry& geometry, const Compound& compound, float density) {
  if (compound.parts.empty()) throw Error("shape.parts", "a compound needs at least one part");
  PartStorage storage;
  std::vector<double> weights;  // each part's density over the body's
  double volume = 0;
  double own_mass = 0;
  for (const CompoundPart& given : compound.parts) {
    const std::string field = fmt::format("shape.parts[{}]", weights.size());
    const double own_volume = volume_of(geometry.parts.emplace_back(make_compound_part(given, field, storage)));
    given.density ? own_mass += * given.density* own_volume : volume += own_volume;
    weights.push_back(double{given.density.value_or(density)} / density);
  }
  geometry.volume = static_cast<float>(volume);
  geometry.own_mass = static_cast<float>(own_mass);
  if (own_mass > 0) geometry.body_density = density;
  finish_parts(geometry, mass_properties(geometry.parts, weights), std::move(storage));
}

void prepare(Geometry& geometry, const Mesh& mesh, float /*density*/) {
  geometry.mesh = std::make_shared<const TriangleMesh>(mesh);
  for (const Triangle& triangle : geometry.mesh->triangles())
    geometry.outer_radius = glm::max(geometry.outer_radius, glm::length(triangle.centroid) + triangle.outer_radius);
  geometry.moving = std::make_shared<MovingGeometry>();
}

template <internal::Generated Solid>
void prepare(Geometry& geometry, const Solid& /*solid*/, float density) {
  const Mesh mesh = internal::generated_mesh(geometry.shape);
  const bool is_convex = std::is_same_v<Solid, Cone> || std::is_same_v<Solid, Wedge>;
  is_convex ? prepare(geometry, Hull{mesh.vertices}, density) : prepare(geometry, mesh, density);
}

/// The mass is that of the solid itself, and not of its pieces. A piece may be a sliver between thick neighbours, so
/// the inner radius is at least what a plate of a quarter of the mean thickness has.
std::unique_ptr<const Geometry> build_moving(const Geometry& fixed, const std::function<void(float)>& progress) {
  const auto* given = std::get_if<Mesh>(&fixed.shape);
  const SolidSurface surface(given != nullptr ? *given : internal::generated_mesh(fixed.shape));
  Decomposition pieces{generated_pieces(fixed.shape)};
  if (pieces.parts.empty()) pieces = decompose(surface, progress);
  std::erase_if(pieces.parts, [](const CompoundPart& part) {
    return std::holds_alternative<Hull>(part.shape) && !can_be_wrapped(std::get<Hull>(part.shape).points);
  });
  if (pieces.parts.empty()) throw Error("shape", "is too small or too thin for a body that moves");
  auto geometry = std::make_unique<Geometry>(Geometry{
      .shape = fixed.shape, .fixed = &fixed, .shell = static_cast<float>(surface.shell()), .error = pieces.error});
  PartStorage storage;
  for (const CompoundPart& part : pieces.parts) geometry->parts.push_back(make_compound_part(part, "shape", storage));
  const MassProperties mass = surface.mass();
  geometry->volume = static_cast<float>(mass.volume);
  finish_parts(*geometry, mass, std::move(storage));
  geometry->inner_radius = std::max(geometry->inner_radius, static_cast<float>(surface.mean_thickness() / 8));
  return geometry;
}

}  // namespace

std::shared_ptr<const Geometry> build_geometry(Shape shape, float density) {
  const auto geometry = std::make_shared<Geometry>(Geometry{.shape = std::move(shape)});
  std::visit([&](const auto& given) { prepare(*geometry, given, density); }, geometry->shape);
  return geometry;
}

std::shared_ptr<const Geometry> geometry_for_body(const std::shared_ptr<const Geometry>& geometry, bool moves,
                                                  const std::function<void(float)>& progress) {
  if (!moves && geometry->fixed != nullptr) return {geometry, geometry->fixed};
  if (!moves || !geometry->moving) return geometry;
  const std::scoped_lock lock(geometry->moving->building);
  if (!geometry->moving->geometry) geometry->moving->geometry = build_moving(*geometry, progress);
  return {geometry, geometry->moving->geometry.get()};
}

internal::SolidReport internal::prepare_to_move(const SharedShape& shape, const std::function<void(float)>& progress) {
  const std::shared_ptr<const Geometry> geometry =
      geometry_for_body(SharedShapeAccess::geometry(shape), true, progress);
  return {geometry->shell, geometry->error, geometry->parts.size()};
}

SharedShape::SharedShape(Shape shape) : geometry_(build_geometry(std::move(shape))) {}

const Shape& SharedShape::operator*() const {
  if (!geometry_) throw Error("shared_shape", "is null");
  return geometry_->shape;
}

SharedShape SharedShapeAccess::wrap(std::shared_ptr<const Geometry> geometry) {
  SharedShape shape;
  shape.geometry_ = std::move(geometry);
  return shape;
}

}  // namespace mulli
