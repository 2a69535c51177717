#include "solver/soft/cloth_solver.hpp"

#include "core/limits.hpp"
#include "soft/nearest.hpp"
#include "solver/mouse_joint.hpp"
#include "solver/springs.hpp"

namespace mulli {
namespace {

constexpr std::uint32_t kBandPoints = 1024;  // whose arrays fit in the first-level cache
constexpr float kRestSpeed = 0.01F;          // m/s
constexpr float kFastestHand = 20;           // m/s

// Fibres rub on each other, which is what stops a fold from swinging for ever. Both are over the mass per area.
constexpr float kBendFriction = 0.002F;  // moment per width, m³/s²
constexpr float kShearFriction = 0.2F;   // force per width, m²/s²

/// Bands have an even number of rows. With a `shift` of 1 they start a row earlier.
template <class Task>
void each_band(const Cloth& cloth, ThreadPool& pool, const Task& task, std::uint32_t shift = 0) {
  const std::uint32_t height = std::max(kBandPoints / cloth.columns() / 2 * 2, 8U);
  pool.run_ranges(cloth.rows(), height, [&](std::uint32_t begin, std::uint32_t end) {
    const std::uint32_t back = shift * cloth.stride;
    task(Band{cloth.place_of({0, begin}) - back, cloth.place_of({0, end}) - (end == cloth.rows() ? 0 : back)});
  });
}

/// What is left of a stable share goes to the friction.
void set_give(Sheet& sheet) {
  const Cloth& cloth = *sheet.cloth;
  const float shear = std::min(cloth.shear_share(sheet.h), kMostShearShare);
  sheet.shear = {shear, kMostShearShare - shear, kShearFriction * square(sheet.h) / cloth.spacing()};
  for (int axis = 0; axis < 2; ++axis) {
    const float length = cloth.rest_length({1 - axis, axis});
    const float bend = std::min(cloth.bend_share(sheet.h, length), kMostBendShare);
    sheet.bend[axis] = {bend, kMostBendShare - bend, kBendFriction * square(sheet.h / length)};
  }
}

/// Single precision is finest near the origin, so the origin goes after a cloth that has left it.
void follow(Cloth& cloth) {
  const vec3 centre = (cloth.bounds.lower + cloth.bounds.upper) / 2.0F;
  if (glm::length(centre) < 2 * (glm::length(cloth.def.u) + glm::length(cloth.def.v))) return;
  cloth.each_point([&](std::uint32_t place) { cloth.position.add(place, -centre); });
  cloth.origin += dvec3(centre);
  cloth.survey();
}

/// Rest is judged by the way gone, since layers under load give and recover within each step and go nowhere.
bool stayed(const Cloth& cloth, const VectorArray& start, float within) {
  for (std::uint32_t place = cloth.place_of({0, 0}); place < cloth.place_of({0, cloth.rows()}); ++place) {
    if (length_squared(cloth.position[place] - start[place]) > square(within)) return false;
  }
  return true;
}

}  // namespace

void ClothSolver::prepare_clips(const WorldState& state, const Cloth& cloth, BatchBodies& bodies, Rig& rig) {
  rig.clips.clear();
  rig.clips_yield = false;
  for (const ClothClip& clip : cloth.def.clips) {
    const Body& body = state.bodies[clip.body.index];
    const std::uint32_t index = bodies.index_of(state, clip.body.index);
    const vec3 arm = frame_of(body, index) * clip.anchor.value_or(vec3(0));
    const float give = 1 / (1 + cloth.def.mass * point_response(body.inverse_mass, body.inverse_moments, arm));
    rig.clips.push_back({cloth.place_of(clip.point), index, body.position - cloth.origin, arm, give});
    rig.clips_yield = rig.clips_yield || body.dynamic();
  }
}

// The hand is a pin that moves. A cloth that tears is tethered to it only nearby, so that a piece comes off in it.
void ClothSolver::prepare_hand(const WorldState& state, std::uint32_t slot, Rig& rig) {
  const Cloth& cloth = state.cloths[slot];
  const ClothPoint* point = state.held_point(slot);
  rig.held = point != nullptr ? cloth.place_of(point->index) : kNone;
  if (rig.held == kNone) return;
  rig.goal = vec3(state.grab->goal - cloth.origin) - state.grab->arm;
  rig.to_hand.anchor.assign(cloth.inverse_mass.size(), static_cast<std::int32_t>(rig.held));
  rig.to_hand.length.assign(cloth.inverse_mass.size(), kHuge);
  cloth.each_point([&](std::uint32_t place) {
    const float distance = cloth.rest_length(cloth.point_at(place) - cloth.point_at(rig.held));
    const bool in_hand = distance < 3 * cloth.spacing() &&
                         glm::distance(cloth.position[place], cloth.position[rig.held]) < 1.5F * distance;
    if (!cloth.tears() || in_hand) rig.to_hand.length[place] = distance;
  });
}

// Each thread clears the rows that it will work on, so that they are in its own cache.
void ClothSolver::start(Sheet& sheet, Rig& rig, ThreadPool& pool) const {
  Cloth& cloth = *sheet.cloth;
  const auto size = count_of(cloth.inverse_mass);
  const std::array cleared{&sheet.next.x,  &sheet.next.y,     &sheet.next.z,     &sheet.spare.x,    &sheet.spare.y,
                           &sheet.spare.z, &cloth.tension[0], &cloth.tension[1], &cloth.tether_pull};
  for (AlignedFloats* values : cleared) values->resize(size);
  for (VectorArray* array : {&sheet.normal, &sheet.air, &rig.start}) array->resize(size);
  each_band(cloth, pool, [&](Band band) {
    kernels_->feel_air(sheet, band);
    const std::uint32_t begin = band.begin == cloth.place_of({0, 0}) ? 0 : band.begin;
    const std::uint32_t end = band.end == cloth.place_of({0, cloth.rows()}) ? size : band.end;
    for (AlignedFloats* values : cleared) std::fill(values->data() + begin, values->data() + end, 0);
    for (const auto axis : {&VectorArray::x, &VectorArray::y, &VectorArray::z})
      std::copy_n((cloth.position.*axis).data() + begin, end - begin, (rig.start.*axis).data() + begin);
  });
}

void ClothSolver::prepare(WorldState& state, const Batch& batch, const ClothNeighbours& neighbours,
                          const ClothKernels& kernels, BatchBodies& bodies, ThreadPool& pool) {
  kernels_ = &kernels;
  sub_steps_ = batch.schedule.sub_steps;
  done_ = 0;
  storage_.resize(std::max(storage_.size(), batch.cloths.size()));
  rigs_.resize(storage_.size());
  sheets_ = {storage_.data(), batch.cloths.size()};
  if (sheets_.empty()) return;
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    Sheet& sheet = sheets_[index];
    Rig& rig = rigs_[index];
    Cloth& cloth = state.cloths[batch.cloths[index]];
    follow(cloth);
    sheet.cloth = &cloth;
    sheet.h = state.dt() / static_cast<float>(batch.schedule.sub_steps);
    sheet.gravity = state.gravity();
    sheet.planar = state.settings.planar;
    sheet.wind = Wind::at(state.settings.wind, cloth.origin, state.clock());
    set_give(sheet);
    start(sheet, rig, pool);
    prepare_clips(state, cloth, bodies, rig);
    prepare_hand(state, batch.cloths[index], rig);
    rig.contacts.prepare(state, neighbours.obstacles(batch.cloths[index]), sheet, kernels, bodies, pool);
  }
  folds_.prepare(sheets_, batch.schedule.sub_steps);
}

void ClothSolver::solve_fabric(Sheet& sheet, ThreadPool& pool) const {
  const Cloth& cloth = *sheet.cloth;
  each_band(cloth, pool, [&](Band band) { kernels_->predict(sheet, band); });
  each_band(cloth, pool, [&](Band band) {
    kernels_->bend_across(sheet, band);
    kernels_->tighten(sheet, band, 0);
  });
  const auto tighten_odd = [&](Band band) { kernels_->tighten(sheet, band, 1); };
  each_band(cloth, pool, tighten_odd, 1);
}

void ClothSolver::hold(Sheet& sheet, const Rig& rig, BatchBodies& bodies) {
  const Cloth& cloth = *sheet.cloth;
  for (const Clip& clip : rig.clips) {
    const vec3 arm = bodies.rotations[clip.body].rotation * clip.arm;
    const vec3 anchor =
        clip.body_start + bodies.states[clip.body].travel + arm + bodies.velocity_at(clip.body, arm) * sheet.h;
    const float own = cloth.inverse_mass[clip.place];
    if (own == 0) continue;
    const vec3 move = glm::inverse(mat3(1) + bodies.response(clip.body, arm) / own) * (anchor - sheet.next[clip.place]);
    sheet.next.add(clip.place, move);
    bodies.apply_impulse(clip.body, arm, -move / (own * sheet.h));
  }
}

void ClothSolver::pull_on_clips(Sheet& sheet, const Tethers& tethers, Rig& rig, BatchBodies& bodies) {
  const Cloth& cloth = *sheet.cloth;
  cloth.each_point([&](std::uint32_t place) {
    if (tethers.clip[place] < 0) return;
    Clip& clip = rig.clips[tethers.clip[place]];
    sheet.spare.set(place, sheet.spare[place] * clip.give);
    clip.pulled -= sheet.spare[place];
  });
  for (Clip& clip : rig.clips) {
    const vec3 impulse = std::exchange(clip.pulled, vec3(0)) * (cloth.point_mass() / sheet.h);
    bodies.apply_impulse(clip.body, bodies.rotations[clip.body].rotation * clip.arm, impulse);
  }
}

void ClothSolver::solve_tethers(Sheet& sheet, Rig& rig, BatchBodies& bodies, ThreadPool& pool) const {
  const Cloth& cloth = *sheet.cloth;
  const auto solve = [&](const Tethers& tethers, bool yields) {
    each_band(cloth, pool, [&](Band band) { kernels_->measure_tethers(sheet, tethers, band); });
    if (yields) pull_on_clips(sheet, tethers, rig, bodies);
    if (done_ == sub_steps_ && &tethers != &rig.to_hand) {
      const float scale = cloth.point_mass() / square(sheet.h);
      cloth.each_point(
          [&](std::uint32_t place) { sheet.cloth->tether_pull[place] += glm::length(sheet.spare[place]) * scale; });
    }
    each_band(cloth, pool, [&](Band band) { kernels_->apply_tethers(sheet, band); });
  };
  if (rig.held != kNone) {
    const vec3 start = cloth.position[rig.held];
    vec3 velocity = (rig.goal - start) * kGrabRate;
    velocity *= std::min(1.0F, kFastestHand / std::max(glm::length(velocity), 1e-9F));
    sheet.next.set(rig.held, start + velocity * sheet.h);
    solve(rig.to_hand, false);
  }
  for (const Tethers& tethers : cloth.woven->tethers) {
    hold(sheet, rig, bodies);
    solve(tethers, rig.clips_yield);
  }
  hold(sheet, rig, bodies);
}

void ClothSolver::advance(BatchBodies& bodies, float time, ThreadPool& pool) {
  if (sheets_.empty()) return;
  folds_.search(sheets_, time, *kernels_, pool);
  ++done_;
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    Sheet& sheet = sheets_[index];
    sheet.gauged = sheet.cloth->tears() || done_ == sub_steps_;
    solve_fabric(sheet, pool);
    solve_tethers(sheet, rigs_[index], bodies, pool);
  }
  folds_.solve(sheets_, time + sheets_[0].h);
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    Sheet& sheet = sheets_[index];
    rigs_[index].contacts.solve(sheet, bodies, pool);
    each_band(*sheet.cloth, pool, [&](Band band) { kernels_->finish(sheet, band); });
  }
}

// A thread breaks on its mean force over the step, and takes the cells on both its sides with it. A taut one is
// overloaded along its whole length, but breaks only where the force is greatest, which frees the rest.
void ClothSolver::tear(Cloth& cloth) {
  const std::size_t before = cloth.def.torn.size();
  const float limit = cloth.def.tear_force / cloth.tension_unit;
  const auto breaks = [&](int axis, std::uint32_t place) {
    const AlignedFloats& tension = cloth.tension[axis];
    const std::uint32_t along = axis == 0 ? 1 : cloth.stride;
    if (tension[place] <= limit) return false;
    for (std::uint32_t other = place - along; tension[other] > limit; other -= along) {
      if (tension[other] >= tension[place]) return false;
    }
    for (std::uint32_t other = place + along; tension[other] > limit; other += along) {
      if (tension[other] > tension[place]) return false;
    }
    return true;
  };
  cloth.each_point([&](std::uint32_t cell) {
    if (cloth.woven->cells[cell] == 0) return;
    if (breaks(0, cell) || breaks(0, cell + cloth.stride) || breaks(1, cell) || breaks(1, cell + 1))
      cloth.def.torn.push_back(cloth.point_at(cell));
  });
  if (cloth.def.torn.size() != before) cloth.weave();
}

void ClothSolver::store(const WorldState& state) {
  for (std::size_t index = 0; index < sheets_.size(); ++index) {
    Cloth& cloth = *sheets_[index].cloth;
    rigs_[index].contacts.list_touches(sheets_[index]);
    const float h = sheets_[index].h;
    cloth.tension_unit = 1 / (h * (cloth.tears() ? state.dt() : h));
    const dvec3 before = cloth.origin + dvec3(cloth.bounds.lower);
    cloth.survey();
    cloth.runaway =
        !is_sane_speed(square(cloth.speed)) || leaves_world(before, cloth.origin + dvec3(cloth.bounds.lower));
    if (cloth.runaway) {
      cloth.position = rigs_[index].start;
      cloth.velocity.fill(vec3(0));
      cloth.survey();
    } else if (cloth.tears()) {
      tear(cloth);
    }
    cloth.sleep_timer = stayed(cloth, rigs_[index].start, kRestSpeed * state.dt()) ? cloth.sleep_timer + state.dt() : 0;
  }
}

}  // namespace mulli
