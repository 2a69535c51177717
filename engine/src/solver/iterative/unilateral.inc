// Included inside each instruction set's namespace for lanes, and once more for plain floats.

/// Updates the impulse of a row that can only push, and returns the change.
///
/// Across a gap the row is speculative: it allows just the speed that closes the gap. When relaxing it only takes
/// impulse back there, so that an impact in the next sub-step still finds the speed of approach.
template <Pass kPass, class Real>
HWY_INLINE Real solve_unilateral(Real& impulse, Real gap, Real speed, Real mass, Real size, const Softness& soft, float h) {
  const auto apart = gap > 0.0F;
  const Real speculative = mass * (speed + gap * (1 / h));
  Real excess = 0.0F;
  if constexpr (kPass == Pass::Solve) {
    // An overlap that nothing can undo would store energy without bound, so the spring stops growing at the depth
    // that asks for kPushOutRate. Relaxing leaves a little of the speed of pushing out, so that speed is limited too.
    // The limit is on top of the load, and so never weakens a contact that bears one.
    const Real depth = max(gap, size * -std::max(0.03F, kPushOutRate / soft.bias_rate));
    const Real push_out = min(max(size * kPushOutRate, Real(kSlowestPushOut)), Real(kFastestPushOut));
    const Real soft_mass = mass * soft.mass_scale;
    const Real spring = max(soft_mass * depth * soft.bias_rate + impulse * soft.impulse_scale, soft_mass * -push_out);
    excess = select(apart, speculative, soft_mass * speed + spring);
  } else {
    excess = select(apart, max(speculative, 0.0F), mass * speed);
  }
  const Real change = -min(excess, impulse);
  impulse += change;
  return change;
}
