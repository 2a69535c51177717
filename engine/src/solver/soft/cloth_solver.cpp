#include "solver/soft/cloth_solver.hpp"

#include "core/limits.hpp"
#include "soft/nearest.hpp"
#include "solver/mouse_joint.hpp"
#include "solver/springs.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kBandPoints = 1024;  // the points in a band, few enough for their arrays to fit in the L1 cache
constexpr float kRestSpeed = 0.01F;          // m/s
constexpr float kMaxGrabSpeed = 20;          // m/s

// Internal friction between fibres is what stops a fold from swinging for ever. Both are divided by mass per area.
constexpr float kBendFriction = 0.002F;  // moment per width, m³/s²
constexpr float kShearFriction = 0.2F;   // force per width, m²/s²

/// Runs `task` on bands of an even number of rows, in parallel. With a `shift` of 1 the bands start a row earlier.
template <class Task>
void each_band(const Cloth& cloth, ThreadPool& pool, const Task& task, std::uint32_t shift = 0) {
  const std::uint32_t height = std::max(kBandPoints / cloth.columns() / 2 * 2, 8U);
  pool.run_ranges(cloth.rows(), height, [&](std::uint32_t begin, std::uint32_t end) {
    const std::uint32_t back = shift * cloth.stride;
    task(Band{cloth.vertex_of({0, begin}) - back, cloth.vertex_of({0, end}) - (end == cloth.rows() ? 0 : back)});
  });
}

/// Stiffness and damping share one stability limit, so the damping gets what the stiffness leaves.
void set_coefficients(SolverCloth& sheet) {
  const Cloth& cloth = *sheet.cloth;
  const float shear = std::min(cloth.shear_stiffness(sheet.h), kMaxShearStiffness);
  sheet.shear = {shear, kMaxShearStiffness - shear, kShearFriction * square(sheet.h) / cloth.spacing()};
  for (int axis = 0; axis < 2; ++axis) {
    const float length = cloth.rest_length({1 - axis, axis});
    const float bend = std::min(cloth.bend_stiffness(sheet.h, length), kMaxBendStiffness);
    sheet.bend[axis] = {bend, kMaxBendStiffness - bend, kBendFriction * square(sheet.h / length)};
  }
}

/// Moves the origin to a cloth that has drifted away from it, because floats are most precise near zero.
void recentre(Cloth& cloth) {
  const vec3 centre = (cloth.bounds.lower + cloth.bounds.upper) / 2.0F;
  if (glm::length(centre) < 2 * (glm::length(cloth.def.u) + glm::length(cloth.def.v))) return;
  cloth.each_point([&](std::uint32_t vertex) { cloth.position.add(vertex, -centre); });
  cloth.origin += dvec3(centre);
  cloth.update_bounds();
}

/// Rest is judged by displacement, not speed: loaded layers compress and recover within each step without moving.
bool stayed_within(const Cloth& cloth, const VectorArray& start, float within) {
  for (std::uint32_t vertex = cloth.vertex_of({0, 0}); vertex < cloth.vertex_of({0, cloth.rows()}); ++vertex) {
    if (length_squared(cloth.position[vertex] - start[vertex]) > square(within)) return false;
  }
  return true;
}

}  // namespace

void ClothSolver::prepare_clips(const WorldState& state, const Cloth& cloth, BatchBodies& bodies,
                                Constraints& constraints) {
  constraints.clips.clear();
  constraints.has_dynamic_clip = false;
  for (const ClothClip& clip : cloth.def.clips) {
    const Body& body = state.bodies[clip.body.index];
    const std::uint32_t index = bodies.index_of(state, clip.body.index);
    const vec3 arm = frame_of(body, index) * clip.anchor.value_or(vec3(0));
    const float mass_scale = 1 / (1 + cloth.def.mass * point_response(body.inverse_mass, body.inverse_moments, arm));
    constraints.clips.push_back({cloth.vertex_of(clip.point), index, body.position - cloth.origin, arm, mass_scale});
    constraints.has_dynamic_clip = constraints.has_dynamic_clip || body.dynamic();
  }
}

// The grabbed point is a moving pin. A cloth that tears is tethered to it only nearby, so that a piece can tear off.
void ClothSolver::prepare_grab(const WorldState& state, std::uint32_t slot, Constraints& constraints) {
  const Cloth& cloth = state.cloths[slot];
  const ClothPoint* point = state.grabbed_cloth_point(slot);
  constraints.grabbed = point != nullptr ? cloth.vertex_of(point->index) : kNone;
  if (constraints.grabbed == kNone) return;
  constraints.goal = vec3(state.grab->goal - cloth.origin) - state.grab->arm;
  constraints.grab_tethers.anchor.assign(cloth.inverse_mass.size(), static_cast<std::int32_t>(constraints.grabbed));
  constraints.grab_tethers.length.assign(cloth.inverse_mass.size(), kHuge);
  cloth.each_point([&](std::uint32_t vertex) {
    const float distance = cloth.rest_length(cloth.point_at(vertex) - cloth.point_at(constraints.grabbed));
    const bool near_grab = distance < 3 * cloth.spacing() &&
                           glm::distance(cloth.position[vertex], cloth.position[constraints.grabbed]) < 1.5F * distance;
    if (!cloth.tears() || near_grab) constraints.grab_tethers.length[vertex] = distance;
  });
}

// Each thread clears the rows that it will work on, so that they are in its own cache.
void ClothSolver::start(SolverCloth& sheet, Constraints& constraints, ThreadPool& pool) const {
  Cloth& cloth = *sheet.cloth;
  const auto size = count_of(cloth.inverse_mass);
  const std::array cleared{&sheet.next.x,    &sheet.next.y,     &sheet.next.z,     &sheet.scratch.x,   &sheet.scratch.y,
                           &sheet.scratch.z, &cloth.tension[0], &cloth.tension[1], &cloth.tether_force};
  for (AlignedFloats* values : cleared) values->resize(size);
  for (VectorArray* array : {&sheet.normal, &sheet.air, &constraints.start}) array->resize(size);
  each_band(cloth, pool, [&](Band band) {
    kernels_->update_normals_and_wind(sheet, band);
    const std::uint32_t begin = band.begin == cloth.vertex_of({0, 0}) ? 0 : band.begin;
    const std::uint32_t end = band.end == cloth.vertex_of({0, cloth.rows()}) ? size : band.end;
    for (AlignedFloats* values : cleared) std::fill(values->data() + begin, values->data() + end, 0);
    for (const auto axis : {&VectorArray::x, &VectorArray::y, &VectorArray::z})
      std::copy_n((cloth.position.*axis).data() + begin, end - begin, (constraints.start.*axis).data() + begin);
  });
}

void ClothSolver::prepare(WorldState& state, const Batch& batch, const ClothNeighbours& neighbours,
                          const ClothKernels& kernels, BatchBodies& bodies, ThreadPool& pool) {
  kernels_ = &kernels;
  sub_steps_ = batch.schedule.sub_steps;
  sub_steps_done_ = 0;
  storage_.resize(std::max(storage_.size(), batch.cloths.size()));
  constraints_.resize(storage_.size());
  sheets_ = {storage_.data(), batch.cloths.size()};
  if (sheets_.empty()) return;
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    SolverCloth& sheet = sheets_[index];
    Constraints& constraints = constraints_[index];
    Cloth& cloth = state.cloths[batch.cloths[index]];
    recentre(cloth);
    sheet.cloth = &cloth;
    sheet.h = state.dt() / static_cast<float>(batch.schedule.sub_steps);
    sheet.gravity = state.gravity();
    sheet.planar = state.settings.planar;
    sheet.wind = Wind::at(state.settings.wind, cloth.origin, state.clock());
    set_coefficients(sheet);
    start(sheet, constraints, pool);
    prepare_clips(state, cloth, bodies, constraints);
    prepare_grab(state, batch.cloths[index], constraints);
    constraints.contacts.prepare(state, neighbours.obstacles(batch.cloths[index]), sheet, kernels, bodies, pool);
  }
  self_collision_.prepare(sheets_, batch.schedule.sub_steps);
}

void ClothSolver::solve_fabric(SolverCloth& sheet, ThreadPool& pool) const {
  const Cloth& cloth = *sheet.cloth;
  each_band(cloth, pool, [&](Band band) { kernels_->predict(sheet, band); });
  each_band(cloth, pool, [&](Band band) {
    kernels_->bend_along_v(sheet, band);
    kernels_->solve_stretch_and_shear(sheet, band, 0);
  });
  const auto solve_odd = [&](Band band) { kernels_->solve_stretch_and_shear(sheet, band, 1); };
  each_band(cloth, pool, solve_odd, 1);
}

void ClothSolver::solve_clips(SolverCloth& sheet, const Constraints& constraints, BatchBodies& bodies) {
  const Cloth& cloth = *sheet.cloth;
  for (const Clip& clip : constraints.clips) {
    const vec3 arm = bodies.rotations[clip.body].rotation * clip.arm;
    const vec3 anchor =
        clip.body_start + bodies.states[clip.body].travel + arm + bodies.velocity_at(clip.body, arm) * sheet.h;
    const float own = cloth.inverse_mass[clip.vertex];
    if (own == 0) continue;
    const vec3 move =
        glm::inverse(mat3(1) + bodies.response(clip.body, arm) / own) * (anchor - sheet.next[clip.vertex]);
    sheet.next.add(clip.vertex, move);
    bodies.apply_impulse(clip.body, arm, -move / (own * sheet.h));
  }
}

void ClothSolver::apply_tether_reactions(SolverCloth& sheet, const Tethers& tethers, Constraints& constraints,
                                         BatchBodies& bodies) {
  const Cloth& cloth = *sheet.cloth;
  cloth.each_point([&](std::uint32_t vertex) {
    if (tethers.clip[vertex] < 0) return;
    Clip& clip = constraints.clips[tethers.clip[vertex]];
    sheet.scratch.set(vertex, sheet.scratch[vertex] * clip.mass_scale);
    clip.reaction -= sheet.scratch[vertex];
  });
  for (Clip& clip : constraints.clips) {
    const vec3 impulse = std::exchange(clip.reaction, vec3(0)) * (cloth.point_mass() / sheet.h);
    bodies.apply_impulse(clip.body, bodies.rotations[clip.body].rotation * clip.arm, impulse);
  }
}

void ClothSolver::solve_tethers(SolverCloth& sheet, Constraints& constraints, BatchBodies& bodies,
                                ThreadPool& pool) const {
  const Cloth& cloth = *sheet.cloth;
  const auto solve = [&](const Tethers& tethers, bool dynamic) {
    each_band(cloth, pool, [&](Band band) { kernels_->measure_tethers(sheet, tethers, band); });
    if (dynamic) apply_tether_reactions(sheet, tethers, constraints, bodies);
    if (sub_steps_done_ == sub_steps_ && &tethers != &constraints.grab_tethers) {
      const float scale = cloth.point_mass() / square(sheet.h);
      cloth.each_point([&](std::uint32_t vertex) {
        sheet.cloth->tether_force[vertex] += glm::length(sheet.scratch[vertex]) * scale;
      });
    }
    each_band(cloth, pool, [&](Band band) { kernels_->apply_tethers(sheet, band); });
  };
  if (constraints.grabbed != kNone) {
    const vec3 start = cloth.position[constraints.grabbed];
    vec3 velocity = (constraints.goal - start) * kGrabRate;
    velocity *= std::min(1.0F, kMaxGrabSpeed / std::max(glm::length(velocity), 1e-9F));
    sheet.next.set(constraints.grabbed, start + velocity * sheet.h);
    solve(constraints.grab_tethers, false);
  }
  for (const Tethers& tethers : cloth.topology->tethers) {
    solve_clips(sheet, constraints, bodies);
    solve(tethers, constraints.has_dynamic_clip);
  }
  solve_clips(sheet, constraints, bodies);
}

void ClothSolver::advance(BatchBodies& bodies, float time, ThreadPool& pool) {
  if (sheets_.empty()) return;
  self_collision_.search(sheets_, time, *kernels_, pool);
  ++sub_steps_done_;
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    SolverCloth& sheet = sheets_[index];
    sheet.records_tension = sheet.cloth->tears() || sub_steps_done_ == sub_steps_;
    solve_fabric(sheet, pool);
    solve_tethers(sheet, constraints_[index], bodies, pool);
  }
  self_collision_.solve(sheets_, time + sheets_[0].h);
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    SolverCloth& sheet = sheets_[index];
    constraints_[index].contacts.solve(sheet, bodies, pool);
    each_band(*sheet.cloth, pool, [&](Band band) { kernels_->finish(sheet, band); });
  }
}

// A thread breaks when its mean force over the step is too high, and removes the cells on both its sides. A taut line
// of threads is overloaded along its whole length, but breaks only at its maximum, which relieves the rest.
void ClothSolver::tear(Cloth& cloth) {
  const std::size_t before = cloth.def.torn.size();
  const float limit = cloth.def.tear_force / cloth.tension_unit;
  const auto breaks = [&](int axis, std::uint32_t vertex) {
    const AlignedFloats& tension = cloth.tension[axis];
    const std::uint32_t along = axis == 0 ? 1 : cloth.stride;
    if (tension[vertex] <= limit) return false;
    for (std::uint32_t other = vertex - along; tension[other] > limit; other -= along) {
      if (tension[other] >= tension[vertex]) return false;
    }
    for (std::uint32_t other = vertex + along; tension[other] > limit; other += along) {
      if (tension[other] > tension[vertex]) return false;
    }
    return true;
  };
  cloth.each_point([&](std::uint32_t cell) {
    if (cloth.topology->cells[cell] == 0) return;
    if (breaks(0, cell) || breaks(0, cell + cloth.stride) || breaks(1, cell) || breaks(1, cell + 1))
      cloth.def.torn.push_back(cloth.point_at(cell));
  });
  if (cloth.def.torn.size() != before) cloth.build_topology();
}

void ClothSolver::store(const WorldState& state) {
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    Cloth& cloth = *sheets_[index].cloth;
    constraints_[index].contacts.store_contact_forces(sheets_[index]);
    const float h = sheets_[index].h;
    cloth.tension_unit = 1 / (h * (cloth.tears() ? state.dt() : h));
    const dvec3 before = cloth.origin + dvec3(cloth.bounds.lower);
    cloth.update_bounds();
    cloth.runaway =
        !is_sane_speed(square(cloth.speed)) || leaves_world(before, cloth.origin + dvec3(cloth.bounds.lower));
    if (cloth.runaway) {
      cloth.position = constraints_[index].start;
      cloth.velocity.fill(vec3(0));
      cloth.update_bounds();
    } else if (cloth.tears()) {
      tear(cloth);
    }
    cloth.sleep_timer =
        stayed_within(cloth, constraints_[index].start, kRestSpeed * state.dt()) ? cloth.sleep_timer + state.dt() : 0;
  }
}

}  // namespace mulli
