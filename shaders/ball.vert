// A grain or a drop: one point, which the fragment shader makes round.

layout(location = 0) in vec4 position_radius;
layout(location = 1) in vec4 color_highlight;

flat out vec4 ball;
flat out vec4 paint;
flat out vec3 sun;   // the light that reaches it
flat out vec3 glow;  // of lamps

#ifndef BALL_SHADOW
uniform sampler2DShadow shadow_map;
#endif

void main() {
  ball = position_radius;
#ifdef BALL_SHADOW
  gl_Position = to_shadow * vec4(ball.xyz, 1.0);
  gl_PointSize = max(2.0 * ball.w / shadow_texel, 1.0);
#else
  gl_Position = to_clip * vec4(ball.xyz, 1.0);
  gl_PointSize = max(2.0 * ball.w / (pixel_angle * max(gl_Position.w, 1e-6)), 1.5);
  paint = color_highlight;
  vec3 lookup = 0.5 + 0.5 * (to_shadow * vec4(ball.xyz + to_sun * (3.0 * ball.w + shadow_texel), 1.0)).xyz;
  sun = sunlight() * max(textureLod(shadow_map, lookup, 0.0), beyond_shadow_map(lookup));
  glow = lamplight(ball.xyz, vec3(0.0));
#endif
}
