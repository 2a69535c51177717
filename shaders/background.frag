in vec3 sight;

out vec4 result;

void main() {
#ifdef SKY
  result = vec4(sky_color(sight.y * inversesqrt(dot(sight, sight))), 1.0);
#else
  result = vec4(fog_color(gl_FragCoord.xy), 1.0);
#endif
}
