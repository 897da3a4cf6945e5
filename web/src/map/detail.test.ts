import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toContent } from "../viewport/view";
import { holds, windowOf } from "./detail";

const SIZE = { width: 700, height: 500 };

test("the window holds the view, and is not much larger", async () => {
  const shift = fc.integer({ min: -90_000, max: 90_000 });
  await fc.assert(
    fc.property(fc.integer({ min: 100, max: 60_000 }), shift, shift, (k, x, y) => {
      const [x1, y1] = toContent({ k, x, y }, [0, 0]);
      const [x2, y2] = toContent({ k, x, y }, [SIZE.width, SIZE.height]);
      const window = windowOf({ k, x, y }, SIZE);
      expect(holds(window, { x1, y1, x2, y2 })).toBe(true);
      expect(window.x2 - window.x1).toBeLessThan(1.4 * (x2 - x1));
    }),
    { seed: 1 },
  );
});
