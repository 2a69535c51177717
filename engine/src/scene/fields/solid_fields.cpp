#include <mulli/fields.hpp>

namespace mulli {
namespace {

using detail::size_field;

Field wall_field(float& wall) { return {"wall", &wall, "m", {0.002F, 1}, "Its thickness", Field::kWritten}; }

}  // namespace

std::vector<Field> fields(Cone& shape) {
  return {size_field("radius", &shape.radius, "Of its base"), size_field("length", &shape.length, "Along y")};
}

std::vector<Field> fields(Wedge& shape) {
  return {size_field("length", &shape.length, "Along x"),
          size_field("width", &shape.width, "Along z"),
          {"angle", &shape.angle, "rad", {0.02F, 1.4F}, "Of its slope, which rises toward +x", Field::kWritten}};
}

std::vector<Field> fields(Bowl& shape) {
  return {size_field("radius", &shape.radius, "Of its rim, outside"), size_field("height", &shape.height, "Along y"),
          wall_field(shape.wall)};
}

std::vector<Field> fields(Cup& shape) {
  return {size_field("radius", &shape.radius, "Of its rim, outside"),
          size_field("foot_radius", &shape.foot_radius, "Outside"), size_field("height", &shape.height, "Along y"),
          wall_field(shape.wall)};
}

std::vector<Field> fields(Funnel& shape) {
  return {size_field("radius", &shape.radius, "Of its rim, inside"),
          size_field("spout_radius", &shape.spout_radius, "Inside"),
          size_field("height", &shape.height, "With its spout"), wall_field(shape.wall)};
}

std::vector<Field> fields(Ring& shape) {
  return {size_field("radius", &shape.radius, "Through the middle of its material"),
          size_field("thickness", &shape.thickness, "Of its material")};
}

std::vector<Field> fields(Tube& shape) {
  return {size_field("radius", &shape.radius, "Outside"), size_field("length", &shape.length, "Along y"),
          wall_field(shape.wall)};
}

std::vector<Field> fields(Arch& shape) {
  return {size_field("size", &shape.size, "Outside; it spans x"), wall_field(shape.wall)};
}

std::vector<Field> fields(Stairs& shape) {
  return {size_field("size", &shape.size, "They rise toward +x"),
          {"steps", &shape.steps, "", {1, 30}, "How many there are", Field::kWritten}};
}

std::vector<Field> fields(HeightField& shape) {
  return {size_field("size", &shape.size, "Its extents along x and z; y multiplies the heights"),
          {"resolution", &shape.resolution, "", {2, 64}, "Points along x and along z", Field::kWritten},
          {"heights", &shape.heights, "", {}, "In rows along x; left out, they are all 0"}};
}

}  // namespace mulli
