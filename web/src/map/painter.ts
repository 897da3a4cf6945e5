import * as twgl from "twgl.js";
import type { Size, View } from "../viewport/view";
import type { Marks } from "./marks";
import fragmentShader from "./points.frag?raw";
import vertexShader from "./points.vert?raw";

export type Painter = (marks: Marks, view: View, size: Size) => void;

/** Draws points in one call, and only when asked. Null where the browser has no WebGL 2. */
export function createPainter(canvas: HTMLCanvasElement): Painter | null {
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
  const program = gl && twgl.createProgramInfo(gl, [vertexShader, fragmentShader]);
  if (!gl || !program) return null;
  const buffers = twgl.createBufferInfoFromArrays(gl, {
    position: { numComponents: 2, data: new Float32Array(2) },
    colour: { numComponents: 4, data: new Uint8Array(4), normalize: true },
    look: { numComponents: 3, data: new Float32Array(3) },
  });
  gl.useProgram(program.program);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  twgl.setBuffersAndAttributes(gl, program, buffers);

  let uploaded: Marks | undefined;
  return (marks, { k, x, y }, { width, height }) => {
    if (marks !== uploaded) {
      for (const name of ["position", "colour", "look"] as const) {
        twgl.setAttribInfoBufferFromArray(gl, buffers.attribs![name]!, marks[name]);
      }
      uploaded = marks;
    }
    twgl.resizeCanvasToDisplaySize(canvas, devicePixelRatio);
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    twgl.setUniforms(program, {
      view: [k, x, y],
      size: [width, height],
      pixelRatio: devicePixelRatio,
    });
    gl.drawArrays(gl.POINTS, 0, marks.position.length / 2);
  };
}
