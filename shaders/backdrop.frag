out vec4 result;

void main() { result = vec4(backdrop(gl_FragCoord.xy), 1.0); }
