#include "draw/effects.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace mulli::app {
namespace {

using glm::vec3;

/// A soft edge makes a particle look smaller than its geometry, so its radius is multiplied by this.
constexpr float kSoftEdgeScale = 1.5F;
/// The smallest radius, in pixels. A smaller particle would flicker, so it is widened to this and faded to match.
constexpr float kMinRadius = 1.1F;
/// The largest radius of a point sprite, in pixels. A larger dot is drawn as a quad, because OpenGL clips a whole point
/// when its centre leaves the viewport.
constexpr float kMaxPointRadius = 12;

/// The most dots that one emitter draws at each Quality. Other styles count as kCostOfStyle dots.
constexpr std::array<float, 3> kMaxDots{45000, 150000, 2e6F};
constexpr std::array<float, 3> kCostOfStyle{1, 3, 9};

glm::u8vec4 bytes_of(const glm::vec4& color) { return glm::min(color, 1.0F) * 255.0F + 0.5F; }

/// Hashes two numbers to a pseudo-random value from 0 to 1.
float hash_to_unit(float a, float b) {
  std::uint32_t bits = (std::bit_cast<std::uint32_t>(a) ^ std::rotl(std::bit_cast<std::uint32_t>(b), 13)) * 0x9E3779B1;
  bits = (bits ^ bits >> 15U) * 0x85EBCA6B;
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8U)) * 0x1p-24F;
}

/// Adds two vertices across a triangle strip. Unless `first` is set, they form a quad with the previous two.
void add_strip_edge(EffectBatch& batch, const vec3& middle, const vec3& side, float along, float seed,
                    glm::u8vec4 color, bool first) {
  const auto at = static_cast<std::uint32_t>(batch.corners.size());
  batch.corners.push_back({middle - side, {-1, along, seed}, color});
  batch.corners.push_back({middle + side, {1, along, seed}, color});
  if (!first) batch.indices.insert(batch.indices.end(), {at - 2, at - 1, at, at, at - 1, at + 1});
}

void add_quad(EffectBatch& batch, const vec3& centre, const vec3& side, const vec3& up, float seed,
              const glm::vec4& color) {
  add_strip_edge(batch, centre - up, side, -1, seed, bytes_of(color), true);
  add_strip_edge(batch, centre + up, side, 1, seed, bytes_of(color), false);
}

class EffectBatchBuilder {
 public:
  EffectBatchBuilder(const EmitterVisual& visual, const EffectView& view, float lag, const DrawList& list)
      : visual_(visual),
        def_(visual.def),
        particles_(view),
        view_(list.view),
        lag_(lag),
        origin_(list.view.relative(view.origin)),
        trail_stride_(list.quality == Quality::Low ? 2 : 1) {
    const bool patches = def_.style == EffectStyle::Sprite && def_.sprite != EffectSprite::Dot;
    const float cost = patches ? 3 : kCostOfStyle.at(static_cast<std::size_t>(def_.style));
    kept_ = std::min(kMaxDots.at(static_cast<std::size_t>(list.quality)) / (cost * static_cast<float>(count())), 1.0F);
  }

  /// Builds the batch. If there are too many particles, it draws a random fraction, enlarged to cover the same area.
  EffectBatch paint() {
    const bool shaped = def_.style == EffectStyle::Sprite;
    batch_ = {shaped ? static_cast<QuadShape>(def_.sprite) : QuadShape::Dot, def_.blend};
    const bool same_kind = def_.life.min == def_.life.max && def_.size.min == def_.size.max;
    std::vector<std::pair<float, std::uint32_t>> order;
    for (std::uint32_t i = 0; i < count(); ++i) {
      if (kept_ < 1 && (same_kind ? hash_to_unit(static_cast<float>(i), 0) : random_of(i)) > kept_) continue;
      if (def_.blend == EffectBlend::Blended && def_.sprite == EffectSprite::Puff) {
        order.emplace_back(-glm::dot(place_of(i), view_.forward()), i);
      } else {
        paint(i);
      }
    }
    std::ranges::sort(order);
    for (const auto& entry : order) paint(entry.second);
    return std::move(batch_);
  }

  /// Returns the emitter's light, at the opacity-weighted mean position and colour of a sample of its particles.
  [[nodiscard]] PointLight light() const {
    constexpr std::uint32_t kSample = 512;
    constexpr float kHalfLit = 40;  // particles
    const std::uint32_t stride = 1 + count() / kSample;
    vec3 place(0);
    glm::vec4 sum(0, 0, 0, 1e-6F);
    for (std::uint32_t i = 0; i < count(); i += stride) {
      const glm::vec4 color = color_of(i);
      place += place_of(i) * color.a;
      sum += glm::vec4(vec3(color) * color.a, color.a);
    }
    const float lit = sum.a * static_cast<float>(stride);
    return {place / sum.a, def_.light, vec3(sum) / sum.a, lit / (lit + kHalfLit * std::max(def_.opacity, 1e-3F))};
  }

 private:
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(particles_.x.size()); }
  [[nodiscard]] float random_of(std::uint32_t i) const { return hash_to_unit(particles_.life[i], particles_.size[i]); }
  [[nodiscard]] float age_of(std::uint32_t i) const { return std::max(particles_.age[i] - lag_, 0.0F); }
  [[nodiscard]] vec3 velocity_of(std::uint32_t i) const {
    return {particles_.vx[i], particles_.vy[i], particles_.vz[i]};
  }
  [[nodiscard]] vec3 place_of(std::uint32_t i) const {
    return origin_ + vec3(particles_.x[i], particles_.y[i], particles_.z[i]) -
           velocity_of(i) * std::min(lag_, particles_.age[i]);
  }
  [[nodiscard]] glm::vec4 color_of(std::uint32_t i) const {
    return visual_.color(age_of(i) / particles_.life[i], particles_.shade.empty() ? 0 : particles_.shade[i]);
  }

  /// Returns the unit vector that is perpendicular to both `way` and the line of sight to `place`.
  [[nodiscard]] vec3 across(const vec3& way, const vec3& place) const {
    const vec3 side = glm::cross(way, place);
    const float squared = glm::dot(side, side);
    return squared > 1e-16F ? side / std::sqrt(squared) : view_.right();
  }

  void paint(std::uint32_t i) {
    const vec3 place = place_of(i);
    const float pixel = view_.pixel_size(glm::dot(place, view_.forward()));
    if (pixel <= 0) return;
    const float wanted =
        kSoftEdgeScale * particles_.size[i] * visual_.growth(age_of(i) / particles_.life[i]) / std::sqrt(kept_);
    const float radius = std::max(wanted, kMinRadius * pixel);
    glm::vec4 color = color_of(i);
    color.a *= std::max(wanted / radius, 0.1F);
    if (color.a < 0.002F || wanted == 0) return;
    if (def_.style == EffectStyle::Streak) return streak(i, place, radius, color);
    if (def_.style == EffectStyle::Trail) return trail(i, place, radius, color);
    if (def_.sprite == EffectSprite::Dot && radius < kMaxPointRadius * pixel)
      return batch_.dots.push_back({place, radius, bytes_of(color)});
    const float angle = 100 * random_of(i) + (particles_.spin.empty() ? 0 : particles_.spin[i] * age_of(i));
    const glm::vec2 turn = radius * glm::vec2(std::cos(angle), std::sin(angle));
    add_quad(batch_, place, view_.right() * turn.x + view_.up() * turn.y, view_.up() * turn.x - view_.right() * turn.y,
             random_of(i), color);
  }

  void streak(std::uint32_t i, const vec3& place, float radius, const glm::vec4& color) {
    const vec3 half = velocity_of(i) * (std::min(def_.trail, age_of(i)) / 2);
    const vec3 side = across(half, place);
    add_quad(batch_, place - half, side * radius, half + glm::cross(glm::normalize(place), side) * radius, 0, color);
  }

  /// Draws a trail as a strip with a round head, which narrows and fades toward its tail.
  void trail(std::uint32_t i, const vec3& place, float radius, const glm::vec4& color) {
    vec3 side = across(velocity_of(i), place);
    add_strip_edge(batch_, place + glm::cross(glm::normalize(place), side) * radius, side * radius, 1, 0,
                   bytes_of(color), true);
    add_strip_edge(batch_, place, side * radius, 0, 0, bytes_of(color), false);
    vec3 last = place;
    // In an interpolated frame the newest trail point can lie ahead of the particle, so it is skipped.
    for (std::size_t k = lag_ > 0 || trail_stride_ > 1 ? 1 : 0; k < kTrailPoints; k += trail_stride_) {
      const auto& point = particles_.trail.at(k);
      const vec3 next = origin_ + vec3(point[0][i], point[1][i], point[2][i]);
      if (next == last) return;
      const float left = std::max(1 - (static_cast<float>(k) + particles_.trail_phase) / (kTrailPoints - 1), 0.0F);
      const vec3 turned = across(last - next, next);
      side = glm::dot(turned, side) < 0 ? -turned : turned;
      add_strip_edge(batch_, next, side * (radius * (0.55F + 0.45F * left)), 0, 0,
                     bytes_of({vec3(color), color.a * left * (0.3F + 0.5F * left)}), false);
      last = next;
    }
  }

  const EmitterVisual& visual_;
  const EmitterDef& def_;
  const EffectView& particles_;
  const View& view_;
  float lag_;  ///< s
  vec3 origin_;
  std::size_t trail_stride_;
  float kept_ = 1;  ///< the fraction of the particles that is drawn
  EffectBatch batch_;
};

/// Draws an emitter's stains. Each grows just after it lands, and fades out over the last quarter of its life.
EffectBatch paint_stains(const World& world, const EmitterVisual& visual, std::span<const Stain> stains,
                         const Poses& poses, const DrawList& list) {
  constexpr float kSpreading = 0.08F;  // s
  EffectBatch batch{QuadShape::Stain, EffectBlend::Blended};
  const auto most = static_cast<std::size_t>(kMaxDots.at(static_cast<std::size_t>(list.quality)) / 3);
  BodyId body;
  vec3 centre(0);
  for (const Stain& stain : stains.last(std::min(stains.size(), most))) {
    const Pose pose = poses.body(stain.body);
    if (std::exchange(body, stain.body) != stain.body)
      centre = list.view.relative(pose.apply(local_centre(world, body)));
    const float seed = hash_to_unit(stain.position.x, stain.position.z);
    const vec3 normal = pose.rotation * stain.normal;
    const vec3 any = std::abs(stain.normal.x) < 0.6F ? vec3(1, 0, 0) : vec3(0, 1, 0);
    const float radius = 1.3F * stain.size * std::min(0.6F + stain.age / kSpreading, 1.0F);
    const vec3 side =
        glm::angleAxis(100 * seed, normal) * glm::normalize(glm::cross(normal, pose.rotation * any)) * radius;
    glm::vec4 color = visual.color(stain.stage, stain.shade);
    color.a = visual.def.opacity * std::clamp(4 * (1 - stain.age / visual.def.stain_life), 0.0F, 1.0F);
    add_quad(batch, centre + pose.rotation * stain.position, side, glm::cross(normal, side), seed, color);
  }
  return batch;
}

}  // namespace

EmitterVisual::EmitterVisual(EmitterId emitter, EmitterDef from) : id(emitter), def(std::move(from)) {
  for (std::size_t i = 0; i <= kShades; ++i) {
    const float share = static_cast<float>(i) / kShades;
    const float opacity =
        def.opacity_curve.empty() ? std::min(3 * (1 - share), 1.0F) : value_at(def.opacity_curve, share);
    over_life.at(i) = {def.color * value_at(def.gradient, share), def.opacity * opacity};
    palette.at(i) = {value_at(def.palette, share), 1};
    sizes.at(i) = value_at(def.size_curve, share);
  }
}

void paint_effect(const World& world, const EmitterVisual& visual, const Poses& poses, float lag, DrawList& list) {
  const EffectView view = world.effects(visual.id);
  if (!view.stains.empty()) list.effects.push_back(paint_stains(world, visual, view.stains, poses, list));
  if (view.x.empty()) return;
  EffectBatchBuilder builder(visual, view, lag, list);
  list.effects.push_back(builder.paint());
  if (visual.def.light > 0) list.lights.push_back(builder.light());
}

}  // namespace mulli::app
