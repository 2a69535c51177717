layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_weave;
layout(location = 3) in vec3 position;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec4 scale_inflate;
layout(location = 6) in vec4 color_highlight;
layout(location = 7) in vec4 vertex_tint;

out vec3 place;
out vec3 normal;
out vec3 local;        // in the instance's own axes, m; for fabric and strands, the weave
out vec3 shadow_place;
flat out vec3 half_size;
PAINT out vec4 paint;

vec3 turn(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

void main() {
  local = vertex * scale_inflate.xyz + vertex_normal * scale_inflate.w;
  place = position + turn(local);
#ifdef SHADOW
  gl_Position = to_shadow * vec4(place, 1.0);
#else
  normal = turn(vertex_normal);
  half_size = scale_inflate.xyz + scale_inflate.w;
  paint = vec4(color_highlight.rgb * vertex_tint.rgb, max(color_highlight.a, vertex_tint.a));
  vec3 lift = normal;
#if defined(FABRIC) || defined(FACETED)
  lift *= sign(dot(normal, to_sun));
#endif
#ifdef STRAND
  lift = vec3(0.0);
#endif
#if defined(FABRIC) || defined(STRAND)
  local = vec3(vertex_weave, 0.0);
#endif
  // Looking up the shadow a little off the surface keeps the surface from shading itself.
  shadow_place = 0.5 + 0.5 * (to_shadow * vec4(place + (1.8 * lift + to_sun) * shadow_texel, 1.0)).xyz;
  gl_Position = to_clip * vec4(place, 1.0);
#endif
}
