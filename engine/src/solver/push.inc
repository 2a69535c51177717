// Included inside each instruction set's namespace for lanes, and once more for plain floats.

/// Updates the impulse of a row that can only push, and returns the change.
///
/// Across a gap the row is speculative: it allows just the speed that closes the gap. When relaxing it only takes
/// impulse back there, so that an impact in the next sub-step still finds the speed of approach.
template <Pass kPass, class Real>
HWY_INLINE Real push(Real& impulse, Real gap, Real speed, Real mass, const Softness& soft, float h) {
  const auto apart = gap > 0.0F;
  const Real speculative = mass * (speed + gap * (1 / h));
  Real excess = 0.0F;
  if constexpr (kPass == Pass::Solve) {
    // The limit is on the speed that is left once the load is borne, so it never limits the load.
    const Real soft_mass = mass * soft.mass_scale;
    const Real spring = max(soft_mass * gap * soft.bias_rate + impulse * soft.impulse_scale, soft_mass * -kMaxPushOut);
    excess = select(apart, speculative, soft_mass * speed + spring);
  } else {
    excess = select(apart, max(speculative, 0.0F), mass * speed);
  }
  const Real change = -min(excess, impulse);
  impulse += change;
  return change;
}
