#version 300 es
precision highp float;
in vec4 fill;
in vec3 mark; // the sprite's size, the shape, selected
out vec4 result;

const vec3 SELECTED = vec3(0.36, 0.42, 0.95);

// Signed distance to the outline, in CSS pixels. The numbers are those of SHAPES in marks.ts.
float outside(vec2 p, float radius, int shape) {
  vec2 q = abs(p);
  if (shape == 1) return (q.x + q.y - radius) * 0.707;
  if (shape == 2) return max(q.x * 0.866 - p.y * 0.5, p.y) - radius * 0.52;
  if (shape == 3) return max(abs(q.x - q.y) * 0.707 - 1.2, length(p) - radius);
  if (shape == 4) return max(q.x, q.y) - radius * 0.8;
  return length(p) - radius;
}

void main() {
  float d = outside((gl_PointCoord - 0.5) * mark.x, mark.x * 0.5 - 2.0, int(mark.y + 0.5));
  // A small point would be nothing but its outline.
  float shade = mix(1.0, 0.6, smoothstep(8.0, 12.0, mark.x));
  vec3 outline = mix(fill.rgb * shade, SELECTED, mark.z);
  float alpha = fill.a * (1.0 - smoothstep(-0.5, 0.5, d - mark.z * 1.2));
  result = vec4(mix(fill.rgb, outline, smoothstep(-1.3, -0.5, d)) * alpha, alpha);
}
