// Screen-space ambient occlusion. With ESTIMATE defined, it reads the depth and writes how open each pixel is to the
// sky, by the estimator of McGuire and others' Alchemy AO. With BLUR defined, it averages that over the 4 × 4 pixels in
// which the pattern of samples repeats.

uniform sampler2D image;

out vec4 result;

#ifdef ESTIMATE
const int kSamples = 8;
const float kReach = 0.05;  // over the camera's distance from its target

// Returns the point at a pixel's centre in the camera's axes, with z as its depth, m.
vec3 point_at(vec2 pixel) {
  float stored = texelFetch(image, ivec2(clamp(pixel, vec2(0.0), screen_size - 1.0)), 0).r;
  float near = depth_range.x;
  float far = depth_range.y;
  float depth = setback > 0.0 ? mix(near, far, stored) : near * far / mix(far, near, stored);
  return vec3((floor(pixel) + 0.5 - 0.5 * screen_size) * pixel_width(depth), depth);
}

// Returns the surface's tangent, from the side that does not cross an outline.
vec3 tangent(vec3 point, vec2 way) {
  vec3 after = point_at(gl_FragCoord.xy + way) - point;
  vec3 before = point - point_at(gl_FragCoord.xy - way);
  return abs(after.z) < abs(before.z) ? after : before;
}

void main() {
  vec3 point = point_at(gl_FragCoord.xy);
  vec3 n = normalize(cross(tangent(point, vec2(0.0, 1.0)), tangent(point, vec2(1.0, 0.0))));
  float reach = kReach * target_distance;
  float pixels = min(reach / pixel_width(point.z), 0.15 * screen_size.y);
  vec2 cell = mod(floor(gl_FragCoord.xy), 4.0);
  float jitter = (4.0 * cell.x + cell.y + 0.5) / 16.0;
  float covered = 0.0;
  for (int i = 0; i < kSamples; ++i) {
    float share = (float(i) + fract(5.0 * jitter)) / float(kSamples);
    vec2 way = wave(vec3(0.382 * float(i) + jitter) + vec3(0.0, 0.25, 0.0)).xy;
    vec3 to_sample = (point_at(gl_FragCoord.xy + way * (1.5 + share * pixels)) - point) / reach;
    float squared = dot(to_sample, to_sample);
    covered += max(dot(to_sample, n) * inversesqrt(squared + 1e-6) - 0.12, 0.0) * max(1.0 - 0.6 * squared, 0.0);
  }
  vec2 from_edge = min(gl_FragCoord.xy, screen_size - gl_FragCoord.xy);
  bool measured = min(from_edge.x, from_edge.y) > 1.0 && point.z < setback + 6.0 * target_distance;
  result = vec4(measured ? max(1.0 - 1.7 * covered / float(kSamples), 0.45) : 1.0);
}
#else
void main() {
  float sum = 0.0;
  for (int i = 0; i < 4; ++i) sum += texture(image, (gl_FragCoord.xy + 2.0 * vec2(i % 2, i / 2) - 1.5) / screen_size).r;
  result = vec4(vec3(0.25 * sum), 1.0);
}
#endif
