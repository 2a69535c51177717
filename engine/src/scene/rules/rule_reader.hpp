#pragma once

#include "scene/json/value_reader.hpp"

#include <array>

namespace mulli::scene {

/// The keys at the top level of a file that these functions read.
inline constexpr std::array<std::string_view, 6> kRuleKeys{"variables", "rules",     "parts",
                                                           "seed",      "challenge", "rule_state"};

/// Reads the variables, rules, parts and challenge. It does not look at formulas, and leaves out what refers to things.
void read_rules(const ValueReader& reader, SceneInfo& info);

/// Reads the rest once the things are in the world, and fails at the first mistake in a rule that is enabled.
void finish_rules(const ValueReader& reader, Scene& scene);

/// Appends the variables, rules and parts of `added`, whose things the reader has just put into the scene's world. The
/// formulas follow the names that things and variables have got there. If it throws Error, `scene.info` is unchanged.
void append_rules(const ValueReader& reader, const SceneInfo& added, Scene& scene);

}  // namespace mulli::scene
