#include "solver/soft/cloth_solver.hpp"

#include "core/limits.hpp"
#include "soft/cloth/mesh_fabric.hpp"
#include "solver/mouse_joint.hpp"
#include "solver/springs.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kBandPoints = 1024;  // the points in a band, few enough for their arrays to fit in the L1 cache
constexpr float kRestSpeed = 0.01F;          // m/s
constexpr float kMaxGrabSpeed = 20;          // m/s

/// The Hunt-Crossley coefficient at a `damping` of 1, s/m.
constexpr float kHysteresis = 4;
constexpr float kRecoveryRate = 10;     // 1/s
constexpr float kRecoverySpeed = 0.1F;  // m/s

/// A band has an even number of rows.
std::uint32_t band_height(const Cloth& cloth) { return std::max(kBandPoints / cloth.columns() / 2 * 2, 8U); }

/// With a `shift` of 1 the band starts a row earlier.
Band band_from(const Cloth& cloth, std::uint32_t row, std::uint32_t shift) {
  const std::uint32_t end = std::min(row + band_height(cloth), cloth.rows());
  const std::uint32_t back = shift * cloth.stride;
  return {cloth.vertex_of({0, row}) - back, cloth.vertex_of({0, end}) - (end == cloth.rows() ? 0 : back)};
}

/// Runs `task` on the bands of one cloth, in parallel.
template <class Task>
void each_band(const Cloth& cloth, ThreadPool& pool, const Task& task) {
  pool.run_ranges(cloth.rows(), band_height(cloth),
                  [&](std::uint32_t row, std::uint32_t) { task(band_from(cloth, row, 0)); });
}

/// Stiffness and damping share one stability limit, so the damping gets what the stiffness leaves.
void set_coefficients(SolverCloth& sheet) {
  const Cloth& cloth = *sheet.cloth;
  const float shear = std::min(cloth.shear_stiffness(sheet.h), kMaxShearStiffness);
  sheet.shear = {shear, kMaxShearStiffness - shear, kShearFriction * square(sheet.h) / cloth.spacing()};
  for (int axis = 0; axis < 2 && !cloth.mesh; ++axis) {
    const float length = cloth.rest_length({1 - axis, axis});
    const float bend = std::min(cloth.bend_stiffness(sheet.h, length), kMaxBendStiffness);
    sheet.bend[axis] = {bend, kMaxBendStiffness - bend, kBendFriction * square(sheet.h / length)};
  }
}

/// Moves the origin to a cloth that has drifted away from it, because floats are most precise near zero.
void recentre(Cloth& cloth) {
  const vec3 centre = (cloth.bounds.lower + cloth.bounds.upper) / 2.0F;
  const float size = cloth.mesh ? cloth.mesh->size : glm::length(cloth.def.u) + glm::length(cloth.def.v);
  if (glm::length(centre) < 2 * size) return;
  cloth.each_point([&](std::uint32_t vertex) { cloth.position.add(vertex, -centre); });
  cloth.origin += dvec3(centre);
  cloth.update_bounds();
}

/// Rest is judged by displacement, not speed: loaded layers compress and recover within each step without moving.
bool stayed_within(const Cloth& cloth, float within) {
  for (std::uint32_t vertex = cloth.first_vertex(), end = cloth.vertex_of({0, cloth.rows()}); vertex < end; ++vertex) {
    if (length_squared(cloth.position[vertex] - cloth.start[vertex]) > square(within)) return false;
  }
  return true;
}

}  // namespace

void ClothSolver::prepare_clips(const WorldState& state, const Cloth& cloth, BatchBodies& bodies,
                                Constraints& constraints) {
  constraints.clips.clear();
  constraints.pinned = !cloth.def.pins.empty();
  for (const ClothClip& clip : cloth.def.clips) {
    const Body& body = state.bodies[clip.body.index];
    const std::uint32_t index = bodies.index_of(state, clip.body.index);
    const vec3 arm = frame_of(body, index) * clip.anchor.value_or(vec3(0));
    const float mass_scale = 1 / (1 + cloth.def.mass * point_response(body.inverse_mass, body.inverse_moments, arm));
    constraints.clips.push_back(
        {cloth.vertex_of_point(clip.point), index, body.position - cloth.origin, arm, mass_scale});
  }
}

// The grabbed point is a moving pin. A cloth that tears is tethered to it only nearby, so that a piece can tear off.
// So is a mesh, on which a straight line is no bound for a distance.
void ClothSolver::prepare_grab(const WorldState& state, std::uint32_t slot, Constraints& constraints) {
  const Cloth& cloth = state.cloths[slot];
  const ClothPoint* point = state.grabbed_cloth_point(slot);
  constraints.grabbed = point != nullptr ? cloth.vertex_of(point->index) : kNone;
  if (constraints.grabbed == kNone) return;
  constraints.goal = vec3(state.grab->goal - cloth.origin) - state.grab->arm;
  constraints.grab_tethers.anchor.assign(cloth.inverse_mass.size(), static_cast<std::int32_t>(constraints.grabbed));
  constraints.grab_tethers.length.assign(cloth.inverse_mass.size(), kHuge);
  cloth.each_point([&](std::uint32_t vertex) {
    const float distance = glm::distance(cloth.rest_position(vertex), cloth.rest_position(constraints.grabbed));
    const bool near_grab = distance < 3 * cloth.spacing() &&
                           glm::distance(cloth.position[vertex], cloth.position[constraints.grabbed]) < 1.5F * distance;
    if (!(cloth.tears() || cloth.mesh) || near_grab) constraints.grab_tethers.length[vertex] = distance;
  });
}

// Each thread clears the rows that it will work on, so that they are in its own cache.
void ClothSolver::start(SolverCloth& sheet, ThreadPool& pool) const {
  Cloth& cloth = *sheet.cloth;
  const auto size = count_of(cloth.inverse_mass);
  const std::array cleared{&sheet.next.x,    &sheet.next.y,     &sheet.next.z,     &sheet.scratch.x,   &sheet.scratch.y,
                           &sheet.scratch.z, &cloth.tension[0], &cloth.tension[1], &cloth.tether_force};
  for (AlignedFloats* values : cleared) values->resize(size);
  for (VectorArray* array : {&sheet.normal, &sheet.air, &cloth.start}) array->resize(size);
  each_band(cloth, pool, [&](Band band) {
    kernels_->update_normals_and_wind(sheet, band);
    const std::uint32_t begin = band.begin == cloth.vertex_of({0, 0}) ? 0 : band.begin;
    const std::uint32_t end = band.end == cloth.vertex_of({0, cloth.rows()}) ? size : band.end;
    for (AlignedFloats* values : cleared) std::fill(values->data() + begin, values->data() + end, 0);
    for (const auto axis : {&VectorArray::x, &VectorArray::y, &VectorArray::z})
      std::copy_n((cloth.position.*axis).data() + begin, end - begin, (cloth.start.*axis).data() + begin);
  });
  if (cloth.mesh) start_mesh_fabric(sheet);
}

void ClothSolver::prepare(WorldState& state, const Batch& batch, const SoftNeighbours& neighbours,
                          const ClothKernels& kernels, BatchBodies& bodies, ThreadPool& pool) {
  kernels_ = &kernels;
  sub_steps_ = batch.schedule.sub_steps;
  sub_steps_done_ = 0;
  storage_.resize(std::max(storage_.size(), batch.cloths.size()));
  constraints_.resize(storage_.size());
  sheets_ = {storage_.data(), batch.cloths.size()};
  if (sheets_.empty()) return;
  bands_.clear();
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    SolverCloth& sheet = sheets_[index];
    Constraints& constraints = constraints_[index];
    Cloth& cloth = state.cloths[batch.cloths[index]];
    recentre(cloth);
    sheet.cloth = &cloth;
    sheet.h = state.dt() / static_cast<float>(batch.schedule.sub_steps);
    sheet.gravity = state.gravity();
    sheet.planar = state.settings.planar;
    sheet.air_density = state.settings.air_density;
    sheet.wind = Wind::at(state.settings.wind, cloth.origin, state.clock());
    set_coefficients(sheet);
    // A thread's stiffness is m/h². If that jumped with the number of sub-steps, a stretched cloth would gain energy.
    sheet.tautness = cloth.last_h > 0 ? std::min(cloth.tautness * square(sheet.h / cloth.last_h), 1.0F) : 1;
    cloth.last_h = sheet.h;
    for (std::uint32_t row = 0; row < cloth.rows(); row += band_height(cloth)) bands_.emplace_back(index, row);
    start(sheet, pool);
    prepare_clips(state, cloth, bodies, constraints);
    prepare_grab(state, batch.cloths[index], constraints);
    constraints.contacts.prepare(state, neighbours.obstacles(batch.cloths[index]), sheet, kernels, bodies, pool);
  }
  self_collision_.prepare(sheets_, batch.schedule.sub_steps);
}

template <class Task>
void ClothSolver::each_band_of_all(ThreadPool& pool, const Task& task, std::uint32_t shift) const {
  pool.run(count_of(bands_), [&](std::uint32_t index, int) {
    SolverCloth& sheet = sheets_[bands_[index].x];
    task(sheet, band_from(*sheet.cloth, bands_[index].y, shift));
  });
}

void ClothSolver::solve_fabric(ThreadPool& pool) const {
  each_band_of_all(pool, [&](SolverCloth& sheet, Band band) {
    if (!sheet.cloth->mesh) return kernels_->predict(sheet, band);
    kernels_->integrate(sheet, band);
    solve_mesh_fabric(sheet);
  });
  each_band_of_all(pool, [&](SolverCloth& sheet, Band band) {
    if (sheet.cloth->mesh) return;
    kernels_->bend_along_v(sheet, band);
    kernels_->solve_stretch_and_shear(sheet, band, 0);
  });
  const auto solve_odd = [&](SolverCloth& sheet, Band band) {
    if (!sheet.cloth->mesh) kernels_->solve_stretch_and_shear(sheet, band, 1);
  };
  each_band_of_all(pool, solve_odd, 1);
}

// Real threads return less energy than they store. That is modelled by Hunt-Crossley damping: they are softer while the
// cloth throws something back, by its speed relative to what holds the cloth. All forces stay equal and opposite.
// They recover slowly, and not under a moving load, because a spring that stiffens while it is stretched gains energy.
float ClothSolver::tautness_after(const ContactWork& work, const SolverCloth& sheet, const Constraints& constraints,
                                  const BatchBodies& bodies) {
  const Cloth& cloth = *sheet.cloth;
  const float recovered = std::min(sheet.tautness * (1 + kRecoveryRate * sheet.h), 1.0F);
  if (!cloth.held() || !(work.size > 0)) return recovered;
  vec3 holders(0);
  for (const Clip& clip : constraints.pinned ? std::span<const Clip>() : constraints.clips)
    holders += bodies.velocity_at(clip.body, bodies.rotations[clip.body].rotation * clip.arm);
  holders /= static_cast<float>(std::max<std::size_t>(constraints.clips.size(), 1));
  const float recoil_speed = (work.work - glm::dot(work.impulse, holders)) / work.size;
  const float kept = 1 - cloth.def.damping;
  const float most = std::abs(recoil_speed) < kRecoverySpeed ? recovered : sheet.tautness;
  return std::min(std::max({1 - kHysteresis * cloth.def.damping * recoil_speed, kept * kept * kept, 0.02F}), most);
}

void ClothSolver::solve_clips(SolverCloth& sheet, Constraints& constraints, BatchBodies& bodies) {
  const Cloth& cloth = *sheet.cloth;
  for (Clip& clip : constraints.clips) {
    const vec3 arm = bodies.rotations[clip.body].rotation * clip.arm;
    const vec3 anchor =
        clip.body_start + bodies.states[clip.body].travel + arm + bodies.velocity_at(clip.body, arm) * sheet.h;
    const float own = cloth.inverse_mass[clip.vertex];
    if (own == 0) continue;
    const vec3 move =
        glm::inverse(mat3(1) + bodies.response(clip.body, arm) / own) * (anchor - sheet.next[clip.vertex]);
    sheet.next.add(clip.vertex, move);
    const vec3 impulse = -move / (own * sheet.h);
    clip.impulse += impulse;
    bodies.apply_impulse(clip.body, arm, impulse);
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
    clip.impulse += impulse;
    bodies.apply_impulse(clip.body, bodies.rotations[clip.body].rotation * clip.arm, impulse);
  }
}

void ClothSolver::solve_tethers(SolverCloth& sheet, Constraints& constraints, BatchBodies& bodies,
                                ThreadPool& pool) const {
  const Cloth& cloth = *sheet.cloth;
  const auto solve = [&](const Tethers& tethers, bool clipped) {
    each_band(cloth, pool, [&](Band band) { kernels_->measure_tethers(sheet, tethers, band); });
    if (clipped) apply_tether_reactions(sheet, tethers, constraints, bodies);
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
    solve(tethers, !constraints.clips.empty());
  }
  solve_clips(sheet, constraints, bodies);
}

void ClothSolver::advance(BatchBodies& bodies, float time, ThreadPool& pool) {
  if (sheets_.empty()) return;
  self_collision_.search(sheets_, time, *kernels_, pool);
  ++sub_steps_done_;
  for (SolverCloth& sheet : sheets_) sheet.records_tension = sheet.cloth->tears() || sub_steps_done_ == sub_steps_;
  solve_fabric(pool);
  for (std::size_t index = 0; index < sheets_.size(); ++index)
    solve_tethers(sheets_[index], constraints_[index], bodies, pool);
  self_collision_.solve(sheets_, time + sheets_[0].h);
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    SolverCloth& sheet = sheets_[index];
    const ContactWork work = constraints_[index].contacts.solve(sheet, bodies, pool);
    sheet.tautness = tautness_after(work, sheet, constraints_[index], bodies);
  }
  each_band_of_all(pool, [&](SolverCloth& sheet, Band band) { kernels_->finish(sheet, band); });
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
  if (!sheets_.empty()) self_collision_.keep_loads(sheets_, state.dt());
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    Cloth& cloth = *sheets_[index].cloth;
    constraints_[index].contacts.store(sheets_[index], state.dt());
    cloth.tautness = sheets_[index].tautness;
    cloth.clip_forces.clear();
    for (const Clip& clip : constraints_[index].clips) cloth.clip_forces.push_back(clip.impulse / state.dt());
    const float h = sheets_[index].h;
    cloth.tension_unit = 1 / (h * (cloth.tears() ? state.dt() : h));
    const dvec3 before = cloth.origin + dvec3(cloth.bounds.lower);
    cloth.update_bounds();
    cloth.runaway =
        !is_sane_speed(square(cloth.speed)) || leaves_world(before, cloth.origin + dvec3(cloth.bounds.lower));
    if (cloth.runaway) {
      cloth.position = cloth.start;
      cloth.velocity.fill(vec3(0));
      cloth.update_bounds();
    } else if (cloth.mesh) {
      finish_mesh_fabric(sheets_[index]);
    } else if (cloth.tears()) {
      tear(cloth);
    }
    cloth.sleep_timer = stayed_within(cloth, kRestSpeed * state.dt()) ? cloth.sleep_timer + state.dt() : 0;
  }
}

}  // namespace mulli
