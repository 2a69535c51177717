// This file is prepended to every shader. Positions are in metres relative to the eye, along the world's axes.

layout(std140) uniform Frame {
  mat4 to_clip;
  mat4 to_shadow;         // to the sun's clip space
  vec3 to_sun;
  float shadow_texel;     // the width of a shadow texel in the world, m
  vec2 screen_size;       // pixels
  float pixel_angle;      // a pixel's width at a depth of 1 m
  float target_distance;  // from the eye to the camera's target, m
  vec2 grid_origin;       // the eye's x and z, modulo the grid's period, m
  float grid_spacing;     // m
  float shadow_step;      // a texel's width in the map
  vec4 lights[8];         // two for each point light: (position, range) in m, then (colour, strength)
  float daylight;         // from 0 to 1
};

// Only cloth changes colour within a triangle.
#ifdef FABRIC
#define TINT_INTERPOLATION smooth
#else
#define TINT_INTERPOLATION flat
#endif

// Lighting is computed in linear colour. A gamma of 2 is near enough to sRGB, and cheap on a software renderer.
vec3 to_linear(vec3 color) { return color * color; }
vec3 to_screen(vec3 light) { return sqrt(light); }

// At night the same directional light is dimmed and tinted to act as moonlight.
vec3 sunlight() { return mix(vec3(0.045, 0.06, 0.10), vec3(0.84, 0.79, 0.70), daylight * daylight); }
vec3 skylight() { return mix(vec3(0.022, 0.03, 0.055), vec3(0.40, 0.45, 0.54), daylight * daylight); }
vec3 ambient(vec3 n) { return skylight() * mix(vec3(0.525, 0.467, 0.426), vec3(1.0), 0.5 + 0.5 * n.y); }

// Returns the light from emitters on a surface with normal n. A zero normal receives light from every direction.
vec3 point_lighting(vec3 eye_position, vec3 n) {
  vec3 light = vec3(0.0);
#ifdef LIGHTS
  for (int i = 0; i < 2 * LIGHTS; i += 2) {
    vec3 to_light = (lights[i].xyz - eye_position) / lights[i].w;
    float squared = dot(to_light, to_light);
    float facing = max(0.8 * dot(n, to_light) * inversesqrt(squared + 1e-6) + 1.0 - 0.8 * dot(n, n), 0.0);
    float near = max(1.0 - squared, 0.0);
    light += to_linear(lights[i + 1].rgb) * (5.0 * lights[i + 1].a * facing * near * near / (1.0 + 30.0 * squared));
  }
#endif
  return light;
}

// Returns 0 inside the shadow map, rising to 1 at its edges, so that shadows fade out there.
float beyond_shadow_map(vec3 lookup) {
  vec3 outward = abs(2.0 * lookup - 1.0);
  return clamp(10.0 * max(max(outward.x, outward.y), outward.z) - 9.0, 0.0, 1.0);
}

// Returns the background gradient at a pixel, in screen colour.
vec3 background(vec2 pixel) {
  vec2 from_glow = pixel / screen_size - vec2(0.5, 0.55);
  vec3 day = mix(vec3(0.225, 0.258, 0.315), vec3(0.115, 0.135, 0.175), min(1.9 * dot(from_glow, from_glow), 1.0));
  return day * mix(vec3(0.12, 0.14, 0.22), vec3(1.0), daylight);
}
