// This shader is compiled once with POINTS defined, and once with the name of each QuadShape defined.

#ifdef POINTS
flat in vec4 tint;
#else
in vec4 tint;
in vec3 uv;  // x and y run from -1 to 1 across the quad; z is a random seed from 0 to 1
#endif

out vec4 result;

// Returns smooth noise from about -1 to 1, which differs for each seed.
float blob_noise(vec2 p, float seed) {
  vec3 waves = wave(vec3(0.83 * p.x + 0.3 * p.y, 1.07 * p.y - 0.45 * p.x, 1.2 * p.x + 1.1 * p.y) + seed * vec3(17, 31, 53));
  return 0.7 * waves.x * waves.y + 0.35 * waves.z;
}

void main() {
#ifdef POINTS
  vec2 p = 2.0 * gl_PointCoord - 1.0;
#else
  vec2 p = uv.xy;
#endif
  float coverage = max(1.0 - dot(p, p), 0.0);
#if defined(PUFF)
  coverage = clamp(coverage * coverage * (0.8 + 0.55 * blob_noise(0.8 * p, uv.z)), 0.0, 1.0);
#elif defined(FLAKE)
  // A snowflake has six arms and a hub.
  vec2 q = abs(p);
  float off_arm = min(q.y, abs(0.866 * q.x - 0.5 * q.y));
  coverage = clamp(2.5 * coverage, 0.0, 1.0) * clamp(1.2 - 7.0 * off_arm + 0.8 * coverage * coverage * coverage, 0.0, 1.0);
#elif defined(STAIN)
  coverage = clamp(5.0 * (coverage * (1.0 + 0.5 * blob_noise(0.7 * p, uv.z)) - 0.35), 0.0, 1.0);
#else
  coverage *= coverage;
#endif
  result = tint * coverage;
}
