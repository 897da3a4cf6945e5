#version 300 es
in vec2 position;
in vec4 colour;
in vec3 look;
uniform vec3 view; // scale, x, y
uniform vec2 size;
uniform float pixelRatio;
out vec4 fill;
out vec3 mark;

const float ROOM_FOR_OUTLINE = 4.0;

void main() {
  vec2 screen = position * view.x + view.yz;
  gl_Position = vec4((screen / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
  gl_PointSize = (look.x + ROOM_FOR_OUTLINE) * pixelRatio;
  fill = colour;
  mark = vec3(look.x + ROOM_FOR_OUTLINE, look.yz);
}
