import { useEffect, useState } from "react";

const FEW_BOXES = 100;
const SETTLE_MS = 120;
const MAX_STRETCH = 2;

/** The scale to lay boxes out at. Hundreds take too long, so they are stretched while zooming. */
export function useLayoutScale(scale: number, boxes: number) {
  const [laidOut, setLaidOut] = useState(scale);
  const stretch = Math.max(scale / laidOut, laidOut / scale);
  if (scale !== laidOut && (boxes <= FEW_BOXES || stretch > MAX_STRETCH)) setLaidOut(scale);
  useEffect(() => {
    const timer = setTimeout(() => setLaidOut(scale), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [scale]);
  return laidOut;
}
