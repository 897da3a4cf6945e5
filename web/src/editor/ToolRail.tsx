import { Crosshair, Diamond, MoveDiagonal2, SunMedium, Tag, WandSparkles } from "lucide-react";
import { memo, useState } from "react";
import { IconButton } from "../ui/IconButton";
import { Slider } from "../ui/Slider";
import { useKeys } from "../ui/useKeys";
import type { Tool } from "./pointer";
import { PLAIN_PICTURE, prefer, usePreferences } from "./preferences";
import type { Dispatch } from "./reducer";

const TOOLS = [
  { name: "snap", key: "v", icon: WandSparkles, label: "Select, or click an object (V)" },
  { name: "corners", key: "n", icon: MoveDiagonal2, label: "Two corners (N)" },
  { name: "extremes", key: "x", icon: Diamond, label: "Four extreme points (X)" },
] as const;

export const ToolRail = memo(function ToolRail({ dispatch }: { dispatch: Dispatch }) {
  const { tool, crosshair, names, brightness, contrast } = usePreferences();
  const [adjusting, setAdjusting] = useState(false);

  function take(name: Tool) {
    prefer({ tool: name === tool ? "snap" : name });
    dispatch({ type: "cancel" });
  }

  const toggleCrosshair = () => prefer({ crosshair: !crosshair });
  const toggleNames = () => prefer({ names: !names });
  const toggleAdjusting = () => setAdjusting(!adjusting);
  useKeys({
    ...Object.fromEntries(TOOLS.map(({ name, key }) => [key, () => take(name)])),
    g: toggleCrosshair,
    l: toggleNames,
    b: toggleAdjusting,
    ...(adjusting && { escape: toggleAdjusting }),
  });
  const adjusted = brightness !== 1 || contrast !== 1;
  return (
    <div className="tool-rail">
      {TOOLS.map(({ name, icon, label }) => (
        <IconButton
          key={name}
          icon={icon}
          label={label}
          aria-pressed={name === tool}
          onClick={() => take(name)}
        />
      ))}
      <hr />
      <IconButton
        icon={Crosshair}
        label="Crosshair (G)"
        aria-pressed={crosshair}
        onClick={toggleCrosshair}
      />
      <IconButton
        icon={Tag}
        label="Names on boxes (L)"
        aria-pressed={names}
        onClick={toggleNames}
      />
      <IconButton
        icon={SunMedium}
        label="Brightness and contrast (B)"
        aria-pressed={adjusting || adjusted}
        onClick={toggleAdjusting}
      />
      {adjusting && (
        <div className="floating popup stack tight">
          <Slider
            label="Brightness"
            range={[0.2, 3]}
            value={brightness}
            onChange={(value) => prefer({ brightness: value })}
          />
          <Slider
            label="Contrast"
            range={[0.2, 3]}
            value={contrast}
            onChange={(value) => prefer({ contrast: value })}
          />
          <button disabled={!adjusted} onClick={() => prefer(PLAIN_PICTURE)}>
            Reset
          </button>
        </div>
      )}
    </div>
  );
});
