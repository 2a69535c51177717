// This file, sky.glsl and textures.glsl are prepended to every shader.
// Positions are in metres relative to the eye, along the world's axes.

layout(std140) uniform Frame {
  mat4 to_clip;
  mat4 to_shadow;         // to the sun's clip space
  vec3 to_sun;
  float shadow_texel;     // the width of a shadow texel in the world, m
  vec2 screen_size;       // pixels
  float pixel_angle;      // a pixel's width at a depth of 1 m
  float target_distance;  // from the camera to its target, m
  vec2 grid_origin;       // the eye's x and z, modulo the grid's period, m
  float grid_spacing;     // m
  float shadow_step;      // a texel's width in the map
  vec4 lights[8];         // two for each point light: (position, range) in m, then (colour, strength)
  vec3 forward;           // the direction of view
  float setback;          // how far the eye is behind the camera, m; above 0 only in an orthographic view
  vec2 depth_range;       // the near and the far clipping plane, m
  float daylight;         // from 0 to 1
  vec3 sunlight;          // in linear colour
  vec3 skylight;          // in linear colour
  vec3 haze;              // the sky at the horizon, in screen colour
  vec3 zenith;            // the sky overhead, in screen colour
};

// Only cloth changes colour within a triangle.
#ifdef FABRIC
#define TINT_INTERPOLATION smooth
#else
#define TINT_INTERPOLATION flat
#endif

#if defined(EDGED) || defined(FLOOR)
#define NORMAL_INTERPOLATION flat
#else
#define NORMAL_INTERPOLATION smooth
#endif

// Lighting is computed in linear colour. A gamma of 2 is near enough to sRGB, and cheap on a software renderer.
vec3 to_linear(vec3 color) { return color * color; }
// Multisampling extrapolates a value beyond its triangle, where it may be negative, and then has no root.
vec3 to_screen(vec3 light) { return sqrt(max(light, 0.0)); }

// Returns the width of a pixel at a depth, m.
float pixel_width(float depth) { return pixel_angle * (setback > 0.0 ? setback + target_distance : max(depth, 1e-6)); }

// Approximates a sine wave cheaply with parabolas. The argument is in turns, and the result is from -1 to 1.
vec3 wave(vec3 turns) {
  vec3 x = 2.0 * fract(turns) - 1.0;
  return 4.0 * x * (1.0 - abs(x));
}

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
