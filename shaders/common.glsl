// Put before every shader. Positions are in metres from the eye, along the world's axes.

layout(std140) uniform Frame {
  mat4 to_clip;
  mat4 to_shadow;         // to the sun's clip space
  vec3 to_sun;
  float shadow_texel;     // its width in the world, m
  vec2 screen_size;       // pixels
  float pixel_angle;      // a pixel's width at a depth of 1 m
  float target_distance;  // of the camera, m
  vec2 grid_origin;       // the eye's x and z, less whole grid periods, m
  float grid_spacing;     // m
  float shadow_step;      // a texel's width in the map
};

// Light adds up in linear colour. A gamma of 2 is near enough to sRGB, and cheap on a software renderer.
vec3 to_linear(vec3 color) { return color * color; }
vec3 to_screen(vec3 light) { return sqrt(light); }

// What lies behind the scene, in screen colour.
vec3 backdrop(vec2 pixel) {
  vec2 from_glow = pixel / screen_size - vec2(0.5, 0.55);
  return mix(vec3(0.225, 0.258, 0.315), vec3(0.115, 0.135, 0.175), min(1.9 * dot(from_glow, from_glow), 1.0));
}
