layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_uv;
layout(location = 3) in vec3 position;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec4 scale_inflate;
layout(location = 6) in vec4 color_highlight;
layout(location = 7) in vec4 vertex_tint;
layout(location = 8) in float instance_seed;
layout(location = 9) in vec4 stripes;

out vec3 eye_position;
NORMAL_INTERPOLATION out vec3 normal;
out vec3 local;        // the position in the instance's local space, m; for cloth, hair and pictures, the uv
out vec3 shadow_coord;
flat out vec3 half_size;
TINT_INTERPOLATION out vec4 tint;
#if !defined(UNTEXTURED) && !defined(SHADOW)
out vec3 texture_position;
flat out vec2 scale_seed;  // the texture's units in a metre, and its seed
#endif
#ifdef STRIPED
out float stripe;  // the position along a conveyor, in stripes
#endif

vec3 rotate(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

void main() {
  local = vertex * scale_inflate.xyz + vertex_normal * scale_inflate.w;
  eye_position = position + rotate(local);
#ifdef SHADOW
  gl_Position = to_shadow * vec4(eye_position, 1.0);
#else
  normal = rotate(vertex_normal);
  half_size = scale_inflate.xyz + scale_inflate.w;
  tint = vec4(color_highlight.rgb * vertex_tint.rgb, max(color_highlight.a, vertex_tint.a));
#ifdef STRIPED
  stripe = dot(local, stripes.xyz) - stripes.w;
#endif
  vec3 lift = normal;
#if defined(FABRIC) || defined(FACETED)
  lift *= sign(dot(normal, to_sun));
#endif
#ifdef STRAND
  lift = vec3(0.0);
#endif
#if defined(FABRIC) || defined(STRAND) || defined(PAINTED)
  local = vertex_uv;
#endif
#ifndef UNTEXTURED
  // A texture grows with the square root of its body, so that it shows on a domino and is not coarse on a wall.
  float longest = max(max(half_size.x, half_size.y), half_size.z);
  scale_seed = vec2(inversesqrt(min(longest, 1.5)), instance_seed);
#ifdef FACETED
  scale_seed = vec2(1.5, 0.3);
  texture_position = scale_seed.x * vertex_uv;
#else
  texture_position = scale_seed.x * (half_size.x == longest ? local : half_size.y == longest ? local.yzx : local.zxy);
#endif
#endif
  // The shadow look-up is offset along the normal and toward the sun, to avoid shadow acne.
  shadow_coord = 0.5 + 0.5 * (to_shadow * vec4(eye_position + (1.8 * lift + to_sun) * shadow_texel, 1.0)).xyz;
  gl_Position = to_clip * vec4(eye_position, 1.0);
#endif
}
