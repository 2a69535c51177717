#pragma once

// The parts of the engine's formula language that plots, lessons and the quantity menus use.

#include "document/edit/things.hpp"

#include <mulli/internal/compiled_formula.hpp>

namespace mulli::app {

using internal::angular_momentum;
using internal::as_solid;
using internal::brute_force_pairs;
using internal::CompiledFormula;
using internal::FormulaContext;
using internal::FormulaValue;
using internal::kScopeWords;
using internal::kUnknown;
using internal::net_force;
using internal::number_in;
using internal::quantities_of;
using internal::Quantity;
using internal::Reference;
using internal::reference_to;
using internal::scalar_properties;
using internal::ScalarProperty;
using internal::Scope;
using internal::set_number;
using internal::ThingIndex;

}  // namespace mulli::app
