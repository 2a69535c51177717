#include "solver/iterative/link_rows.hpp"

#include <hwy/base.h>

namespace mulli {
namespace {

using std::max;
using std::min;

float select(bool condition, float yes, float no) { return condition ? yes : no; }

#include "solver/iterative/unilateral.inc"

}  // namespace

float LinkRows::Row::gap(const BatchBodies& bodies) const {
  vec3 moved(0);
  for (const ContactEnd& end : ends)
    moved += (bodies.states[end.body].travel + glm::cross(bodies.states[end.body].turn, end.arm)) * end.share;
  return source->contact.separation[point] + glm::dot(moved, source->contact.normal);
}

vec3 LinkRows::Row::velocity(const BatchBodies& bodies) const {
  vec3 sum(0);
  for (const ContactEnd& end : ends) sum += bodies.velocity_at(end.body, end.arm) * end.share;
  return sum;
}

void LinkRows::Row::apply(BatchBodies& bodies, const vec3& on_solid) const {
  for (const ContactEnd& end : ends) {
    if (end.body != 0) bodies.apply_impulse(end.body, end.arm, on_solid * end.share);
  }
}

void LinkRows::add(const WorldState& state, LinkContact& source, BatchBodies& bodies, float h) {
  const Contact& contact = source.contact;
  const vec3& n = contact.normal;
  for (int i = 0; i < contact.count; ++i) {
    const std::optional<std::array<ContactEnd, 4>> ends = link_contact_ends(state, source, i);
    if (!ends) continue;
    Row row{&source, i, *ends};
    mat3 response(0);
    for (ContactEnd& end : row.ends) {
      end.body = bodies.index_of(state, end.body);
      response += bodies.response(end.body, end.arm) * square(end.share);
    }
    const float along_normal = glm::dot(n, response * n);
    row.mass = 1 / along_normal;
    row.slide_mass = 1 / (response[0][0] + response[1][1] + response[2][2] - along_normal);
    row.impulse = contact.force[i] * h;
    row.slide = (source.friction[i] - n * glm::dot(source.friction[i], n)) * h;
    rows_.push_back(row);
  }
}

void LinkRows::warm_start(BatchBodies& bodies, float weight) const {
  for (const Row& row : rows_) row.apply(bodies, (row.source->contact.normal * row.impulse + row.slide) * weight);
}

void LinkRows::solve(Pass pass, BatchBodies& bodies, const SolverContext& context) {
  for (Row& row : rows_) {
    const vec3& n = row.source->contact.normal;
    const float size = row.source->contact.size;
    const float gap = row.gap(bodies);
    const float speed = glm::dot(row.velocity(bodies), n);
    const float change =
        pass == Pass::Solve
            ? solve_unilateral<Pass::Solve>(row.impulse, gap, speed, row.mass, size, context.contact, context.h)
            : solve_unilateral<Pass::Relax>(row.impulse, gap, speed, row.mass, size, context.contact, context.h);
    if (change == 0 && row.impulse == 0 && row.slide == vec3(0)) continue;
    row.apply(bodies, n * change);
    const vec3 velocity = row.velocity(bodies) + row.source->contact.surface_velocity;
    vec3 wanted = row.slide - (velocity - n * glm::dot(velocity, n)) * row.slide_mass;
    const float limit = row.source->contact.friction * row.impulse;
    if (length_squared(wanted) > limit * limit) wanted *= limit / glm::length(wanted);
    row.apply(bodies, wanted - row.slide);
    row.slide = wanted;
  }
}

void LinkRows::store(const BatchBodies& bodies, float h) const {
  for (const Row& row : rows_) {
    row.source->contact.separation[row.point] = row.gap(bodies);
    row.source->contact.force[row.point] = row.impulse / h;
    row.source->friction[row.point] = row.slide / h;
  }
}

}  // namespace mulli
