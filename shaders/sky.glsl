// The sky, as it is seen behind the scene and as it lights and is reflected in things. One of SKY, DARK and WHITE is
// defined, for the backdrop. The backdrop does not change the light.

// Returns the sky's screen colour in a direction whose upward part is `height`.
vec3 sky_color(float height) {
  float up = max(height, 0.0);
  return mix(haze, zenith, 1.25 * up / (up + 0.25));
}

// Returns the diffuse light on a surface: from the sky above, and from the lit ground below.
vec3 ambient(vec3 n) { return skylight * mix(vec3(0.72, 0.6, 0.48), vec3(1.0), 0.5 + 0.5 * n.y); }

// Returns the light that a surface reflects from a direction. Roughness widens the horizon and evens out the sky.
vec3 reflection(vec3 direction, float roughness) {
  float above = clamp(0.5 + direction.y / (0.04 + 2.0 * roughness * roughness), 0.0, 1.0);
  vec3 sky = to_linear(mix(haze, zenith, 0.85 * max(direction.y, roughness)));
  return mix((skylight + 0.8 * sunlight) * (0.2 + 0.12 * direction.y), 1.3 * sky, above);
}

// Returns the screen colour into which distant things fade, at a pixel.
vec3 fog_color(vec2 pixel) {
#if defined(SKY)
  return haze;
#elif defined(WHITE)
  return vec3(1.0);
#else
  vec2 from_glow = pixel / screen_size - vec2(0.5, 0.55);
  vec3 day = mix(vec3(0.225, 0.258, 0.315), vec3(0.115, 0.135, 0.175), min(1.9 * dot(from_glow, from_glow), 1.0));
  return day * mix(vec3(0.12, 0.14, 0.22), vec3(1.0), daylight);
#endif
}
