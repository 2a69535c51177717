// Draws a grain or a drop as a point sprite, which the fragment shader shades as a sphere (an impostor).

layout(location = 0) in vec4 position_radius;
layout(location = 1) in vec4 color_highlight;

flat out vec4 ball;
flat out vec4 tint;
flat out vec3 sun;   // the sunlight that reaches the ball
flat out vec3 glow;  // the light from point lights

// A ball that is too wide for a point is a strip of four vertices.
#ifdef SQUARES
out vec2 square_coord;
#endif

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
  gl_PointSize = max(2.0 * ball.w / pixel_width(gl_Position.w), 1.5);
  tint = color_highlight;
  vec3 lookup = 0.5 + 0.5 * (to_shadow * vec4(ball.xyz + to_sun * (3.0 * ball.w + shadow_texel), 1.0)).xyz;
  sun = sunlight * max(textureLod(shadow_map, lookup, 0.0), beyond_shadow_map(lookup));
  glow = point_lighting(ball.xyz, vec3(0.0));
#endif
#ifdef SQUARES
  square_coord = vec2(gl_VertexID & 1, gl_VertexID >> 1);
#ifdef BALL_SHADOW
  vec2 half_size = vec2(gl_PointSize * shadow_step);
#else
  vec2 half_size = gl_PointSize / screen_size;
#endif
  gl_Position.xy += (2.0 * square_coord - 1.0) * vec2(1.0, -1.0) * half_size * gl_Position.w;
#endif
}
