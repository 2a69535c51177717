out vec4 result;

void main() { result = vec4(background(gl_FragCoord.xy), 1.0); }
