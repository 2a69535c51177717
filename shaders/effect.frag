// Built once for POINTS and for each PatchShape, with its name defined.

#ifdef POINTS
flat in vec4 paint;
#else
in vec4 paint;
in vec3 weave;  // from -1 to 1 across the patch, and a random number from 0 to 1
#endif

out vec4 result;

// From -1 to 1, in rounded humps: a cheap stand-in for a sine of so many turns.
vec3 wave(vec3 turns) {
  vec3 x = 2.0 * fract(turns) - 1.0;
  return 4.0 * x * (1.0 - abs(x));
}

// From about -1 to 1, and different for each seed.
float lumps(vec2 p, float seed) {
  vec3 waves = wave(vec3(0.83 * p.x + 0.3 * p.y, 1.07 * p.y - 0.45 * p.x, 1.2 * p.x + 1.1 * p.y) + seed * vec3(17, 31, 53));
  return 0.7 * waves.x * waves.y + 0.35 * waves.z;
}

void main() {
#ifdef POINTS
  vec2 p = 2.0 * gl_PointCoord - 1.0;
#else
  vec2 p = weave.xy;
#endif
  float cover = max(1.0 - dot(p, p), 0.0);
#if defined(PUFF)
  cover = clamp(cover * cover * (0.8 + 0.55 * lumps(0.8 * p, weave.z)), 0.0, 1.0);
#elif defined(FLAKE)
  // Six arms, and a hub.
  vec2 q = abs(p);
  float off_arm = min(q.y, abs(0.866 * q.x - 0.5 * q.y));
  cover = clamp(2.5 * cover, 0.0, 1.0) * clamp(1.2 - 7.0 * off_arm + 0.8 * cover * cover * cover, 0.0, 1.0);
#elif defined(STAIN)
  cover = clamp(5.0 * (cover * (1.0 + 0.5 * lumps(0.7 * p, weave.z)) - 0.35), 0.0, 1.0);
#else
  cover *= cover;
#endif
  result = paint * cover;
}
